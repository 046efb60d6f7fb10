/** Writes a hit filter's test, with the arithmetic of C# and IL on top of its operations on 64 bits. */
import { outsideOnly } from '../../errors/breakpoints';
import type {
  Calculation,
  Comparison,
  Computation,
  Domain,
  Label,
  Operation,
  Storage,
  Term,
} from '../../platform/hit-filter';
import { isReferenceType, type Type } from '../../target/types/type';
import { isScalarName, type ScalarName } from '../../values/scalars';
import { scalarName } from '../../values/value';

/**
 * A value as the test has it. An integer is extended to 64 bits as its type says. A struct stays where it is, so it is
 * an `address`, like a `ref`: that of `term`, and `offset` bytes on. A `decimal` is one that is not in memory, and can
 * only be compared.
 */
export interface Item {
  readonly kind: ScalarName | 'reference' | 'address' | 'decimal';
  readonly term: Term;
  readonly offset?: number;
  readonly scale?: Term;
}

const storages: Record<Item['kind'], Storage> = {
  bool: 'u8',
  sbyte: 'i8',
  byte: 'u8',
  short: 'i16',
  ushort: 'u16',
  char: 'u16',
  int: 'i32',
  uint: 'u32',
  long: 'i64',
  ulong: 'i64',
  nint: 'i64',
  nuint: 'i64',
  float: 'f32',
  double: 'i64',
  reference: 'i64',
  address: 'i64',
  decimal: 'i64',
};

/** A longer one would find no room in the program. */
const mostOperations = 400;

export const isFloat = ({ kind }: Pick<Item, 'kind'>): boolean => kind === 'float' || kind === 'double';
export const isWide = (item: Pick<Item, 'kind'>): boolean => storages[item.kind] === 'i64' && !isFloat(item);

function domainOf(item: Item): Domain {
  if (isFloat(item)) return 'double';
  return ['sbyte', 'short', 'int', 'long', 'nint'].includes(item.kind) ? 'signed' : 'unsigned';
}

export function kindOf(type: Type): Item['kind'] {
  if (isReferenceType(type)) return 'reference';
  if (type.kind === 'pointer' || type.kind === 'opaque') throw outsideOnly('it has a pointer or an unknown type');
  return scalarName(type) ?? 'address';
}

export function constantItem(kind: ScalarName, value: number | bigint | boolean): Item {
  const bits = isFloat({ kind }) ? new BigInt64Array(Float64Array.of(Number(value)).buffer)[0] : BigInt(value);
  return { kind, term: BigInt.asIntN(64, bits ?? 0n) };
}

export const nullItem: Item = { kind: 'reference', term: 0n };

export class Builder {
  readonly operations: Operation[] = [];
  private temporaries = 0;
  private labels = 0;
  /** With those that have been taken back. */
  private added = 0;

  add(operation: Operation): void {
    if (++this.added > mostOperations) throw outsideOnly('it is too long');
    this.operations.push(operation);
  }

  newLabel(): Label {
    return this.labels++;
  }

  /** For a value that comes by several ways, each of which assigns it. */
  newVariable(kind: Item['kind']): Item & { term: number } {
    return { kind, term: this.temporaries++ };
  }

  assign(variable: { term: number }, { kind, term, offset }: Item): void {
    if (kind === 'decimal') throw outsideOnly('it chooses among decimals');
    const computation: Computation = offset
      ? { kind: 'calculate', operator: '+', domain: 'signed', left: term, right: BigInt(offset) }
      : { kind: 'move', from: term };
    this.add({ ...computation, to: variable.term });
  }

  jump(label: Label): void {
    this.add({ kind: 'jump', label });
  }

  branch({ term }: Item, when: boolean, label: Label): void {
    if (typeof term !== 'bigint') this.add({ kind: 'branch', on: term, when, label });
    else if ((term !== 0n) === when) this.jump(label);
  }

  place(label: Label): void {
    const last = this.operations.at(-1);
    if (last?.kind === 'jump' && last.label === label) this.operations.pop();
    this.add({ kind: 'label', label });
  }

  /** Where C# would throw, the hit is the debugger's, which tells the user. */
  require(test: Item): void {
    this.branch(test, false, 'unknown');
  }

  /** What lies this far into an object or a struct. `address` reads nothing. */
  at(holder: Item, distance: number, kind: Item['kind']): Item {
    if (holder.kind !== 'reference' && holder.kind !== 'address') throw outsideOnly('it follows a pointer');
    const offset = (holder.offset ?? 0) + distance;
    if (kind !== 'address') return this.load(holder.term, offset, kind);
    if (holder.kind === 'reference') this.require(holder);
    return { kind, term: holder.term, offset };
  }

  /** The same for a variable, a field or an element of this type, which may be a `ref`. */
  read(holder: Item, distance: number, type: Type): Item {
    if (type.kind !== 'byref') return this.at(holder, distance, kindOf(type));
    const target = this.at(holder, distance, 'reference');
    this.require(target);
    return { ...target, kind: 'address' };
  }

  /** Unchecked. A floating-point number that the integer type cannot hold is left to the debugger. */
  convert(item: Item, kind: Item['kind']): Item {
    if (item.kind === kind) return item;
    if (!isScalarName(item.kind) || !isScalarName(kind)) throw outsideOnly('it converts a reference');
    if (isFloat(item) === isFloat({ kind })) return this.narrow(item.term, kind);
    if (isFloat(item)) {
      const whole = this.compute('long', { kind: 'toInteger', from: item.term });
      const narrowed = this.narrow(whole.term, kind);
      this.require(this.compare('==', whole, narrowed));
      // The least `long` stands for anything beyond its range.
      this.require(this.compare('>', whole, { ...whole, term: domainOf(narrowed) === 'signed' ? -(2n ** 63n) : -1n }));
      return narrowed;
    }
    // Only a value of 53 bits is exact as a double, and so is rounded no more than once on its way to a float.
    if (isWide(item) && (kind === 'float' || domainOf(item) === 'unsigned'))
      this.require(this.compare('<', { kind: 'ulong', term: item.term }, constantItem('ulong', 2n ** 53n)));
    return this.narrow(this.compute('double', { kind: 'toDouble', from: item.term }).term, kind);
  }

  /** In the left one's type. */
  calculate(operator: Calculation, left: Item, right: Item): Item {
    const domain = domainOf(left);
    if (!isScalarName(left.kind) || (domain === 'double' && operator === '%'))
      throw outsideOnly('it has arithmetic that only the debugger does');
    if (domain !== 'double' && (operator === '/' || operator === '%')) {
      this.require(right);
      if (domain === 'signed') this.require(this.compare('!=', right, { ...right, term: -1n }));
    }
    const isShort = (operator === '<<' || operator === '>>') && !isWide(left);
    const { term } = isShort ? this.calculate('&', right, constantItem('int', 31)) : right;
    const result = this.compute(left.kind, { kind: 'calculate', operator, domain, left: left.term, right: term });
    return this.narrow(result.term, left.kind);
  }

  /** In the left one's type. */
  compare(operator: Comparison, left: Item, right: Item): Item {
    if (left.kind === 'address' || right.kind === 'address') throw outsideOnly('it compares structs');
    const domain = domainOf(left);
    const isKnown = typeof left.term === 'bigint' && typeof right.term === 'bigint' && domain !== 'double';
    if (isKnown && operator === '!=') return constantItem('bool', left.term !== right.term);
    return this.compute('bool', { kind: 'compare', operator, domain, left: left.term, right: right.term });
  }

  not(test: Item): Item {
    return this.compare('==', test, constantItem('bool', false));
  }

  /** The address of an element, where `first` is the offset of the first. */
  indexed(holder: Item, first: number, index: Item, size: number): Item {
    const distance = this.calculate('*', { kind: 'long', term: index.term }, constantItem('long', size));
    const { term } = this.calculate('+', distance, holder);
    return { kind: 'address', term, offset: (holder.offset ?? 0) + first };
  }

  private load(base: Term, offset: number, kind: Item['kind']): Item {
    const loaded = this.compute(kind, { kind: 'load', base, offset, storage: storages[kind] });
    // A `bool` can hold any byte, as when native code has written it.
    return kind === 'bool' ? this.compare('!=', loaded, constantItem('bool', false)) : loaded;
  }

  private narrow(from: Term, kind: ScalarName): Item {
    const storage = storages[kind];
    return storage === 'i64' ? { kind, term: from } : this.compute(kind, { kind: 'narrow', from, storage });
  }

  private compute(kind: Item['kind'], computation: Computation): Item {
    const variable = this.newVariable(kind);
    this.add({ ...computation, to: variable.term });
    return variable;
  }
}
