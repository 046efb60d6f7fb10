import { hotReloadNotes } from '../../errors/hot-reload';
import type { MethodDef } from '../../metadata/definitions';
import type { SequencePoint } from '../../metadata/portable-pdb';
import { isGeneric } from '../../target/frame-slots';
import { sequencePoints, statementAt } from '../../target/sequence-points';
import type { Method } from '../../target/types/type';
import type { Stop } from '../control/stop';
import type { SourceFile, SourceRange } from '../messages/events';
import { codeAddress } from '../modules/code-address';
import type { Decompiler } from '../modules/decompiling/decompiler';
import type { ModuleParts } from '../modules/parts';
import { frameName, type NameFormat } from './frame-name';
import type { AwaitingRow, MethodRow, Row } from './rows';

export interface StackParts extends ModuleParts {
  readonly decompiler: Decompiler;
}

export interface FrameView {
  id: number;
  name: string;
  /** A heading or a marker: no code, and no variables. */
  isLabel?: boolean;
  range?: SourceRange;
  /** Without a range: the file that the frame opens as, in which its line is not known yet. */
  file?: SourceFile;
  codeAddress?: string;
  waitsFor?: string;
}

const methodOf = (row: MethodRow): Method => (row.kind === 'running' ? row.frame.method : row.call.body);

const statementOf = (row: MethodRow): SequencePoint | undefined =>
  row.kind === 'running'
    ? row.frame.statement
    : statementAt(sequencePoints(row.call.method.module, row.call.method.body), row.offset);

/** Gives rows their names, their places, and ids that hold for one stop. */
export class FrameViews {
  private readonly ids = new WeakMap<Row, number>();
  /** By the format, as text. */
  private readonly names = new Map<MethodDef, Map<string, string>>();

  constructor(
    private readonly parts: StackParts,
    private readonly stop: Stop,
  ) {}

  of(row: Row, format: NameFormat): FrameView {
    const id = this.idOf(row);
    if (row.kind === 'label') return { id, name: row.name, isLabel: true };
    if (row.kind === 'emitted') return { id, name: format.namespaces ? row.name : (row.shortName ?? row.name) };
    if (row.kind === 'fold') {
      const entry = row.hasCaller && this.of(row.entry, { ...format, parameters: undefined, line: false });
      return { id, name: entry ? `[External Code] ${entry.name}` : '[External Code]' };
    }
    const method = methodOf(row);
    const statement = statementOf(row);
    const range = statement && this.parts.sources.rangeOf(method.module, statement);
    const at = { method, line: range?.line, scope: () => this.stop.scope(id) };
    const { offset } = row.kind === 'running' ? row.frame : row;
    const name = this.nameOf(at, format);
    // The disassembly has only each method's latest body.
    if (method.definition.version !== undefined) return { id, name: `${name} ${hotReloadNotes.oldCode}`, range };
    return {
      id,
      name,
      range,
      file: range ? undefined : this.parts.decompiler.offer(method.module, method.definition),
      codeAddress: codeAddress(method.module, method.definition.token, offset),
      waitsFor: row.kind === 'awaiting' ? row.waitsFor : undefined,
    };
  }

  /** To be called as soon as a row is found, while the addresses that led to it still hold. */
  idOf(row: Row): number {
    if (row.kind === 'running') return this.stop.idOf(row.frame);
    if (row.kind === 'fold') return this.idOf(row.entry);
    const id = this.ids.get(row) ?? (row.kind === 'awaiting' ? this.register(row) : this.stop.register());
    this.ids.set(row, id);
    return id;
  }

  /** The frames of many threads, or of a recursion, are mostly of the same few methods. */
  private nameOf(at: Parameters<typeof frameName>[1], format: NameFormat): string {
    const { definition } = at.method;
    const find = (): string => frameName(this.parts.target.types, at, format);
    if (format.line || format.parameters?.values || isGeneric(definition)) return find();
    const key = JSON.stringify(format);
    const names = this.names.get(definition) ?? new Map<string, string>();
    const name = names.get(key) ?? find();
    this.names.set(definition, names.set(key, name));
    return name;
  }

  private register({ call, offset }: AwaitingRow): number {
    const method = call.body;
    // An expression may run code, and the collector may then move the call.
    const kept = this.stop.own(call.keep(offset));
    return this.stop.register((overlay) => ({
      method,
      offset,
      frame: undefined,
      variables: () => kept.variables(overlay),
    }));
  }
}
