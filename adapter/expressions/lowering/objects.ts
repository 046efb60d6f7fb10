/** Fields, elements and strings, for operands and for IL alike. */
import { outsideOnly } from '../../errors/breakpoints';
import { ObjectLayout } from '../../target/memory';
import type { Field, Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import { type Builder, constantItem, type Item, kindOf } from './builder';

export interface Lowering {
  readonly builder: Builder;
  readonly scope: Scope;
  /** The type arguments of the frame, if its code serves other instantiations too. Nothing may depend on them. */
  readonly sharedArguments: ReadonlySet<Type>;
}

const charSize = 2;
const charsInWord = 4;

export const instanceField = ({ builder, scope }: Lowering, holder: Item, field: Field): Item =>
  builder.read(holder, scope.target.layouts.offsetOf(field), field.type);

export function staticField({ builder, scope, sharedArguments }: Lowering, field: Field): Item {
  const isSame = field.owner.args.length === 0 || sharedArguments.size === 0;
  const isInPlace = isSame && kindOf(field.type) !== 'address';
  const address = isInPlace ? scope.target.statics.fixedAddress(field, scope.position.frame) : undefined;
  if (address === undefined) throw outsideOnly(`the static '${field.name}' has no fixed address`);
  return builder.read({ kind: 'address', term: BigInt(address) }, 0, field.type);
}

/** Of an array or a string. */
export const lengthOf = ({ builder }: Lowering, holder: Item): Item => builder.at(holder, ObjectLayout.length, 'int');

function itemAddress(lowering: Lowering, holder: Item, first: number, index: Item, size: number): Item {
  const { builder } = lowering;
  builder.require(builder.compare('<', { kind: 'ulong', term: index.term }, lengthOf(lowering, holder)));
  return builder.indexed(holder, first, index, size);
}

export const elementAddress = (lowering: Lowering, array: Item, index: Item, element: Type): Item =>
  itemAddress(lowering, array, ObjectLayout.elements, index, lowering.scope.target.layouts.sizeOf(element));

export const characterOf = (lowering: Lowering, text: Item, index: Item): Item =>
  lowering.builder.at(itemAddress(lowering, text, ObjectLayout.characters, index, charSize), 0, 'char');

/** True if all the checks that `test` asks for pass. */
function allOf(builder: Builder, test: (check: (passes: Item) => void) => void): Item {
  const [result, end] = [builder.newVariable('bool'), builder.newLabel()];
  builder.assign(result, constantItem('bool', false));
  test((passes) => builder.branch(passes, false, end));
  builder.assign(result, constantItem('bool', true));
  builder.place(end);
  return result;
}

/** The caller has made sure that there are as many characters. */
function checkCharacters(builder: Builder, first: Item, wanted: string, check: (passes: Item) => void): void {
  const bytes = Buffer.from(wanted, 'utf16le');
  for (let at = 0; at < wanted.length;) {
    const isWord = wanted.length - at >= charsInWord;
    const expected = isWord ? bytes.readBigInt64LE(at * charSize) : wanted.charCodeAt(at);
    const actual = builder.at(first, at * charSize, isWord ? 'long' : 'char');
    check(builder.compare('==', actual, constantItem('long', expected)));
    at += isWord ? charsInWord : 1;
  }
}

export function hasText(lowering: Lowering, text: Item, wanted: string): Item {
  const { builder } = lowering;
  return allOf(builder, (check) => {
    check(text);
    check(builder.compare('==', lengthOf(lowering, text), constantItem('int', wanted.length)));
    checkCharacters(builder, { ...text, offset: ObjectLayout.characters }, wanted, check);
  });
}

/** Whether `test` holds for any index from 0 to `last`. A collection waits meanwhile, so long texts are the debugger's. */
function anyIndex(builder: Builder, last: Item, test: (index: Item) => Item): Item {
  const longest = 1024;
  const [index, next] = [builder.newVariable('long'), builder.newLabel()];
  builder.require(builder.compare('<', last, constantItem('int', longest)));
  builder.assign(index, constantItem('long', -1));
  return allOf(builder, (check) => {
    builder.place(next);
    builder.assign(index, builder.calculate('+', index, constantItem('long', 1)));
    check(builder.compare('<=', index, last));
    builder.branch(test(index), false, next);
  });
}

const fromIndex = (builder: Builder, text: Item, index: Item): Item =>
  builder.indexed(text, ObjectLayout.characters, index, charSize);

export function containsText(lowering: Lowering, text: Item, wanted: string): Item {
  const { builder } = lowering;
  const last = builder.calculate('-', lengthOf(lowering, text), constantItem('int', wanted.length));
  return anyIndex(builder, last, (index) =>
    allOf(builder, (check) => checkCharacters(builder, fromIndex(builder, text, index), wanted, check)),
  );
}

export function haveSameText(lowering: Lowering, left: Item, right: Item): Item {
  const { builder } = lowering;
  const isSameObject = builder.compare('==', left, right);
  const isAlike = allOf(builder, (check) => {
    check(left);
    check(right);
    const length = lengthOf(lowering, left);
    check(builder.compare('==', length, lengthOf(lowering, right)));
    const charAt = (text: Item, index: Item): Item => builder.at(fromIndex(builder, text, index), 0, 'char');
    const last = builder.calculate('-', length, constantItem('int', 1));
    check(builder.not(anyIndex(builder, last, (at) => builder.compare('!=', charAt(left, at), charAt(right, at)))));
  });
  return builder.calculate('|', isSameObject, isAlike);
}
