import { bodiesInDelta } from '../../metadata/delta';
import { decodeInstructions } from '../../metadata/instructions';
import { type LocalTypes, type MethodBody, readMethodBody } from '../../metadata/method-body';
import { PortablePdb } from '../../metadata/portable-pdb';
import type { Token } from '../../metadata/tokens';

/** From the old `line` of a file on, the methods that an edit has not changed have moved by `lines`. */
export interface LineShift {
  path: string;
  line: number;
  lines: number;
}

/** What the compiler has made of one edit, for one module. */
export class Delta {
  readonly pdb: PortablePdb;
  private readonly bodies: ReadonlyMap<Token, number>;

  constructor(
    readonly metadata: Buffer,
    readonly il: Buffer,
    pdb: Buffer,
    private readonly lineShifts: readonly LineShift[],
  ) {
    this.pdb = new PortablePdb(pdb);
    this.bodies = bodiesInDelta(metadata);
  }

  /** Those that it adds or replaces. */
  get methods(): Token[] {
    return [...this.bodies.keys()];
  }

  has(method: Token): boolean {
    return this.bodies.has(method);
  }

  body(method: Token, metadata: LocalTypes): MethodBody | undefined {
    const start = this.bodies.get(method);
    return start ? readMethodBody((at, length) => this.il.subarray(at, at + length), start, metadata) : undefined;
  }

  /** The compiler gives a method that was deleted a body that has no source, and only throws. */
  deletes(method: Token): boolean {
    const body = this.pdb.sequencePoints(method).length === 0 && this.body(method, { localTypes: () => [] });
    const code = body ? decodeInstructions(body.il).map(({ name }) => name) : [];
    return code[0] === 'ldstr' && code.at(-2) === 'newobj' && code.at(-1) === 'throw';
  }

  shiftAt(path: string, line: number): number {
    return this.lineShifts.findLast((shift) => shift.path === path && shift.line <= line)?.lines ?? 0;
  }
}
