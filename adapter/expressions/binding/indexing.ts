import { needsCompiler, noConversion, throwsException, wrongKind } from '../../errors/expressions';
import { inlineLength, instanceFields } from '../../target/types/fields';
import { typeName } from '../../target/types/names';
import type { ArrayType, Type } from '../../target/types/type';
import type { Dimension } from '../../values/value';
import { type Argument, call } from './calls';
import { convert, implicitConversion } from './conversions';
import { derived } from './derivation';
import { hasExtension } from './extensions';
import { dataMember, declaringTypes, getters, inEitherType } from './members';
import { readReceiver, type Receiver } from './methods';
import { describeType, lazily, type Operand, type Site } from './operand';
import { binaryOperation } from './operators';
import { dereference } from './pointers';
import { isCoreType, isString, typeOfKind } from './simple-values';

interface Subscript extends Argument {
  /** Written as `^operand`. */
  fromEnd: boolean;
}

export function index(site: Site, target: Receiver, subscripts: readonly Subscript[]): Operand {
  const missing = (type: Type) => wrongKind(target.text, `indexable: ${typeName(type)} has no indexer`);
  const find = (receiver: Receiver): Operand | undefined => {
    const found = element(site, receiver, subscripts);
    if (!found && hasExtension(site.scope, receiver.type, 'get_Item')) throw needsCompiler('an extension indexer');
    return found;
  };
  return inEitherType(site, target, find, missing);
}

function element(site: Site, target: Receiver, subscripts: readonly Subscript[]): Operand | undefined {
  const { type } = target;
  const args = subscripts.map(({ name, ...subscript }) => ({
    name,
    operand: subscripts.length === 1 ? fromStart(site, target, subscript) : plain(subscript),
  }));
  const indices = args.map(({ operand }) => operand);
  if (type.kind === 'array') return arrayElement(site, target, type, indices);
  const only = indices.length === 1 ? indices[0] : undefined;
  if (only && type.kind === 'pointer') return dereference(site, binaryOperation(site, '+', target, only));
  const stored = only && (isString(type) ? character(site, target, only) : bufferElement(site, target, only));
  if (stored) return stored;
  // The accessors of an interface that is implemented explicitly have dotted names.
  const methods = declaringTypes(site.scope, type)
    .flatMap((owner) => getters(owner, ({ name, signature }) => signature.parameters.length > 0 && !name.includes('.')))
    .map(({ getter }) => getter);
  const name = `the indexer of ${typeName(type)}`;
  return methods.length > 0 ? call(site, { name, methods, typeArguments: [], receiver: target }, args) : undefined;
}

function plain({ operand, fromEnd }: Subscript): Operand {
  if (fromEnd) throw needsCompiler('^ among several indices');
  return operand;
}

/** `^n` is `Length - n`, or `Count - n`. A `System.Index` holds the complement of such an `n`. */
function fromStart(site: Site, target: Receiver, { operand, fromEnd }: Subscript): Operand {
  if (!fromEnd && !isCoreType(operand.type, 'System.Index')) return operand;
  const { scope } = site;
  const int = typeOfKind(scope, 'int');
  const inline = target.type.kind === 'named' ? inlineLength(target.type) : undefined;
  const counted = dataMember(site, target.type, 'Length', target) ?? dataMember(site, target.type, 'Count', target);
  const distance = fromEnd ? convert(site, operand, int) : undefined;
  return lazily(operand.text, int, () => {
    const length = inline ?? counted?.read().number();
    if (length === undefined) throw wrongKind(target.text, 'countable: it has no Length or Count');
    if (distance) return scope.overlay.scalar(int, length - distance.read().number());
    const packed = operand.read().field('_value').number();
    return scope.overlay.scalar(int, packed < 0 ? length - ~packed : packed);
  });
}

/** Counts from the dimension's start. */
function offsetIn({ text }: Site, { lowerBound, length }: Dimension, index: Operand): number {
  const position = index.read().number();
  if (position >= lowerBound && position < lowerBound + length) return position - lowerBound;
  // An index is made a native integer, and that conversion is checked.
  if (BigInt(index.read().scalar()) >= 2n ** 63n) throw throwsException(text, 'OverflowException');
  throw throwsException(text, 'IndexOutOfRangeException', `the index is ${position} and the length is ${length}`);
}

function arrayIndex(site: Site, index: Operand): Operand {
  for (const kind of ['int', 'uint', 'long', 'ulong'] as const) {
    const converted = implicitConversion(site, index, typeOfKind(site.scope, kind));
    if (converted) return converted;
  }
  if (isCoreType(index.type, 'System.Range')) throw needsCompiler('a range');
  throw noConversion(describeType(index), 'an index');
}

function arrayElement(site: Site, target: Operand, type: ArrayType, subscripts: readonly Operand[]): Operand {
  if (subscripts.length !== type.rank) throw wrongKind(target.text, `an array of rank ${subscripts.length}`);
  const indices = subscripts.map((subscript) => arrayIndex(site, subscript));
  const operand = lazily(site.text, type.element, () => {
    const array = readReceiver(site, target);
    const position = array.dimensions.reduce((outer, dimension, axis) => {
      const index = indices[axis];
      return outer * dimension.length + (index ? offsetIn(site, dimension, index) : 0);
    }, 0);
    return array.element(position);
  });
  return {
    ...operand,
    origin: { kind: 'element', array: target },
    derivation: { kind: 'element', of: target, indices },
  };
}

function character(site: Site, target: Operand, subscript: Operand): Operand {
  const type = typeOfKind(site.scope, 'char');
  const index = convert(site, subscript, typeOfKind(site.scope, 'int'));
  const operand = lazily(site.text, type, () => {
    const string = readReceiver(site, target);
    const offset = offsetIn(site, { lowerBound: 0, length: string.length }, index);
    return site.scope.overlay.scalar(type, string.text(1, offset).charCodeAt(0));
  });
  return derived(operand, { kind: 'element', of: target, indices: [index] });
}

/** An inline array or a fixed buffer: a struct whose one field repeats. */
function bufferElement(site: Site, target: Operand, subscript: Operand): Operand | undefined {
  const { type } = target;
  if (type.kind !== 'named' || !(inlineLength(type) ?? type.fullName.endsWith('e__FixedBuffer'))) return undefined;
  const [first] = instanceFields(type);
  if (!first) return undefined;
  const index = arrayIndex(site, subscript);
  return lazily(site.text, first.type, () => {
    const { overlay } = site.scope;
    const size = overlay.sizeOf(first.type);
    const offset = offsetIn(site, { lowerBound: 0, length: inlineLength(type) ?? overlay.sizeOf(type) / size }, index);
    return target.read().at(first.type, target.read().place.offset(offset * size));
  });
}
