import type { AsyncInfo, Document, IlRange, LocalScope, PortablePdb, SequencePoint } from '../metadata/portable-pdb';
import type { Token } from '../metadata/tokens';

/** What places a module's code in a text, and names its locals. */
export type DebugInfo = Pick<
  PortablePdb,
  'documents' | 'sequencePoints' | 'scopes' | 'asyncInfo' | 'hoistedScopes' | 'methodsIn'
>;

/** What the text calls a field of a state machine, over a range of one of its methods. */
export interface HoistedName extends IlRange {
  name: string;
  field: string;
}

export interface MethodSymbols {
  points: readonly SequencePoint[];
  scopes: readonly LocalScope[];
  hoisted: readonly HoistedName[];
  async: AsyncInfo | undefined;
}

/** Stands in for the PDB of a module that has none. It grows as types are decompiled. */
export class DecompiledSymbols implements DebugInfo {
  private readonly methods = new Map<Token, MethodSymbols>();
  private readonly byDocument = new Map<Document, Token[]>();

  get documents(): readonly Document[] {
    return [...this.byDocument.keys()];
  }

  add(document: Document, methods: ReadonlyMap<Token, MethodSymbols>): void {
    this.byDocument.set(document, [...methods.keys()]);
    for (const [token, symbols] of methods) this.methods.set(token, symbols);
  }

  readonly sequencePoints = (method: Token): readonly SequencePoint[] => this.methods.get(method)?.points ?? [];

  readonly scopes = (method: Token): readonly LocalScope[] => this.methods.get(method)?.scopes ?? [];

  asyncInfo(moveNext: Token): AsyncInfo | undefined {
    return this.methods.get(moveNext)?.async;
  }

  /** The text names hoisted variables by itself: see `hoistedNames`. */
  hoistedScopes(): undefined {
    return undefined;
  }

  hoistedNames(method: Token): readonly HoistedName[] | undefined {
    return this.methods.get(method)?.hoisted;
  }

  methodsIn(document: Document): readonly Token[] {
    return this.byDocument.get(document) ?? [];
  }
}
