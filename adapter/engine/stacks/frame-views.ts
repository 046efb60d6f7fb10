import { attempt } from '../../errors/failure';
import type { SequencePoint } from '../../metadata/portable-pdb';
import { sequencePoints, statementAt } from '../../target/sequence-points';
import { Method } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import { Snapshot } from '../../values/snapshot';
import type { Value } from '../../values/value';
import { variablesOfSuspended } from '../../values/variables';
import { codeAddress } from '../disassembly/code-address';
import type { SourceFile, SourceRange } from '../events';
import type { RunParts } from '../run-parts';
import type { Stop } from '../stop';
import { frameName, type NameFormat } from './frame-name';
import type { AwaitingRow, MethodRow, Row } from './rows';
import { type AsyncCall, objectOf } from './waiters';

export interface FrameView {
  id: number;
  name: string;
  /** A heading or a marker: no code, and no variables. */
  isLabel?: boolean;
  range?: SourceRange;
  /** Without a range: the file that the frame opens as, in which its line is not known yet. */
  file?: SourceFile;
  codeAddress?: string;
}

const methodOf = (row: MethodRow): Method =>
  row.kind === 'running' ? row.frame.method : new Method(row.call.type, row.call.method.moveNext);

const statementOf = (row: MethodRow): SequencePoint | undefined =>
  row.kind === 'running'
    ? row.frame.statement
    : statementAt(sequencePoints(row.call.type.module, row.call.method.moveNext.token), row.offset);

/** Gives rows their names, their places, and ids that hold for one stop. */
export class FrameViews {
  private readonly ids = new WeakMap<Row, number>();

  constructor(
    private readonly run: RunParts,
    private readonly stop: Stop,
  ) {}

  of(row: Row, format: NameFormat): FrameView {
    const id = this.idOf(row);
    if (row.kind === 'label' || row.kind === 'emitted') return { id, name: row.name, isLabel: row.kind === 'label' };
    if (row.kind === 'fold') {
      return { id, name: `[External Code]${row.hasCaller ? ` ${this.of(row.entry, {}).name}` : ''}` };
    }
    const method = methodOf(row);
    const statement = statementOf(row);
    const range = statement && this.run.sources.rangeOf(method.module, statement);
    const at = { method, line: range?.line, scope: () => this.stop.scope(id) };
    const { offset } = row.kind === 'running' ? row.frame : row;
    return {
      id,
      name: frameName(this.run.target.types, at, format),
      range,
      file: range ? undefined : this.run.decompiler.offer(method.module, method.definition),
      codeAddress: codeAddress(method.module, method.definition.token, offset),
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

  private register(row: AwaitingRow): number {
    const method = methodOf(row);
    const machineIn = this.keep(row.call);
    return this.stop.register((overlay) => ({
      method,
      offset: row.offset,
      frame: undefined,
      variables: () => variablesOfSuspended(overlay, machineIn(overlay), method, row.offset),
    }));
  }

  /** An expression may run code, and the collector may then move the call. */
  private keep(call: AsyncCall): (overlay: Overlay) => Value {
    const object = objectOf(call);
    const kept = object && attempt(() => this.stop.own(new Snapshot(this.run.target, object.type, object.bytes())));
    if (!kept) return (overlay) => overlay.root(call.type, () => call.machine.place.location);
    return (overlay) => (call.type.isValueType ? kept.valueIn(overlay).field('StateMachine') : kept.valueIn(overlay));
  }
}
