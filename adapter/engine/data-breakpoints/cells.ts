// The variables that one data breakpoint watches: a single one, or a field in every instance of a class.
import { disposeAll } from '../../cordebug/com';
import { heapRegions, walkHeap } from '../../cordebug/heap';
import { attempt } from '../../errors/failure';
import { type Address, offsetAddress, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import { type Field, namedPart, type NamedType, type Type } from '../../target/types/type';
import type { Value } from '../../values/value';
import { Cell, type FieldPath } from './cell';
import type { Destination } from './destinations';
import { WeakObject } from './weak-object';

export interface Cells extends Disposable {
  /** Those whose values are known. */
  readonly all: readonly Cell[];
  /** Whether there may be more than those, so that a write must be traced to its object. */
  readonly isOpenEnded: boolean;
  includes(value: Value): boolean;
  isAimedAt(destination: Destination): boolean;
  /** The one that a write there may change. */
  at(destination: Destination): Cell | undefined;
}

export function oneCell(target: Target, path: FieldPath, holder: WeakObject | undefined): Cells {
  const cell = new Cell(target, path, holder);
  const isAimedAt = ({ address, isObject }: Destination): boolean =>
    isObject ? address === holder?.address : cell.isAround(address);
  return {
    all: [cell],
    isOpenEnded: false,
    includes: ({ type, place }) => type === target.types.current(cell.known.type) && place.address === cell.address,
    isAimedAt,
    at: (destination) => (isAimedAt(destination) ? cell : undefined),
    [Symbol.dispose]: () => cell[Symbol.dispose](),
  };
}

/** Each instance whose value is remembered takes handles in the program, and time at each stop. */
const Limit = { instances: 1000, heapBytes: 2 ** 26 };

/** Remembers the instances that it has met, so as to notice a change of theirs that was not caught. */
export class Instances implements Cells {
  readonly isOpenEnded = true;
  all: Cell[] = [];
  private readonly fields = new WeakMap<Type, Field | undefined>();
  /** As they were when they were last looked for. */
  private byAddress = new Map<Address | undefined, Cell>();

  constructor(
    private readonly target: Target,
    private readonly field: Field,
    private readonly isMeant: (type: NamedType) => boolean,
  ) {}

  /** Takes up those that exist, if the heap is small enough to be searched at once. */
  findExisting(): void {
    const { process, runtimeTypes } = this.target;
    if (heapRegions(process).reduce((sum, { start, end }) => sum + end - start, 0) > Limit.heapBytes) return;
    const found: Address[] = [];
    walkHeap(
      process,
      (object, id) =>
        void (found.length < Limit.instances && this.fieldIn(runtimeTypes.withId(id)) && found.push(object)),
      () => undefined,
    );
    for (const object of found) attempt(() => this.add(object));
  }

  includes({ type, place }: Value): boolean {
    const object = place.holder?.isObject ? place.holder.place.readAddress() : undefined;
    const field = object && this.fieldAt(object);
    return !!object && !!field && field.type === type && place.address === object + this.target.layouts.offsetOf(field);
  }

  isAimedAt(destination: Destination): boolean {
    return this.objectOf(destination) !== undefined;
  }

  at(destination: Destination): Cell | undefined {
    const object = this.objectOf(destination);
    if (object === undefined) return undefined;
    if (this.byAddress.get(object)?.holder?.address !== object) this.review();
    return this.byAddress.get(object) ?? this.add(object);
  }

  [Symbol.dispose](): void {
    this.remove(() => true);
  }

  private add(object: Address): Cell | undefined {
    const field = this.fieldAt(object);
    if (!field) return undefined;
    const cell = new Cell(this.target, [field], new WeakObject(this.target, object));
    this.all.push(cell);
    this.byAddress.set(object, cell);
    return cell;
  }

  private review(): void {
    const surplus = this.all.length - Limit.instances;
    this.remove((cell, index) => cell.writes === 0 && (index < surplus || !cell.holder?.address));
    this.byAddress = new Map(this.all.map((cell) => [cell.holder?.address, cell]));
  }

  private remove(isMeant: (cell: Cell, index: number) => boolean): void {
    const removed = new Set(this.all.filter(isMeant));
    disposeAll([...removed].flatMap((cell) => (cell.holder ? [cell, cell.holder] : cell)));
    if (removed.size > 0) this.all = this.all.filter((cell) => !removed.has(cell));
  }

  /** A pointer into the field has its object's first word at most that far before it. */
  private objectOf({ address, isObject }: Destination): Address | undefined {
    if (isObject) return this.fieldAt(address) && address;
    const { layouts } = this.target;
    const known = this.all[0]?.path[0] ?? this.field;
    const isLaidOut = this.field.owner.args.length === 0;
    const reach = (isLaidOut && attempt(() => layouts.offsetOf(known) + layouts.sizeOf(known.type))) || widestGeneric;
    for (let distance = address % pointerSize; distance < reach && distance < address; distance += pointerSize) {
      const object = offsetAddress(address, -distance);
      const field = this.fieldAt(object);
      const inField = field ? distance - layouts.offsetOf(field) : -1;
      if (field && inField >= 0 && inField < layouts.sizeOf(field.type)) return object;
    }
    return undefined;
  }

  /** The address may be any number. */
  private fieldAt(object: Address): Field | undefined {
    return object % pointerSize === 0 ? this.fieldIn(attempt(() => this.target.memory.typeAt(object))) : undefined;
  }

  private fieldIn(type: Type | undefined): Field | undefined {
    if (!type || this.fields.has(type)) return type && this.fields.get(type);
    const { owner, definition } = this.field;
    const lineage = namedPart(type)?.lineage ?? [];
    const own = lineage.some(this.isMeant) ? lineage.filter(({ module }) => module === owner.module) : [];
    const field = own.flatMap(({ fields }) => fields).find((each) => each.definition.token === definition.token);
    this.fields.set(type, field);
    return field;
  }
}

/** In bytes. Where a field of a generic class lies depends on the instantiation. */
const widestGeneric = 1024;
