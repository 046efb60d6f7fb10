// The names of tuple elements are not part of a type. The compiler lists them beside each declaration, for all the
// tuples in its type, outer before inner. Here they are a tree of the type's shape, which travels with a value.
import { attempt } from '../errors/failure';
import type { TypeSignature } from '../metadata/signatures';
import type { Token } from '../metadata/tokens';
import type { Module } from '../target/module';
import { isTuple, tupleElements } from '../target/types/names';
import type { Field, Type } from '../target/types/type';

export interface TupleNames {
  /** If the type is a tuple: its elements' names, those beyond the seventh too. */
  readonly elements: readonly (string | undefined)[];
  /** For each type argument, or for what an array holds. */
  readonly inner: readonly (TupleNames | undefined)[];
}

export type NameList = readonly (string | undefined)[];

const namesAttribute = 'System.Runtime.CompilerServices.TupleElementNamesAttribute';

/** The list beside a field, a parameter or a property. */
export function declaredNames(module: Module, owner: Token | undefined): NameList | undefined {
  const list = owner && attempt(() => module.metadata.attribute(owner, namesAttribute)?.arguments[0]);
  return Array.isArray(list) ? list.map((name) => (typeof name === 'string' ? name : undefined)) : undefined;
}

function innerTypes(type: Type): readonly Type[] {
  if (type.kind === 'named') return type.args;
  return type.kind === 'opaque' ? [] : [type.kind === 'array' ? type.element : type.target];
}

function innerSignatures(signature: TypeSignature): readonly TypeSignature[] {
  if (signature.kind === 'named') return signature.args;
  if (signature.kind === 'array') return [signature.element];
  return signature.kind === 'byref' || signature.kind === 'pointer' ? [signature.target] : [];
}

/** `type` is what `signature` resolves to. Where that has a type parameter, the names are those that `owner` has. */
export function nameTuples(
  type: Type,
  signature: TypeSignature,
  list: NameList | undefined,
  owner?: TupleNames,
): TupleNames | undefined {
  if (!list && !owner) return undefined;
  const remaining = [...(list ?? [])];
  const visit = (part: Type, written: TypeSignature | undefined): TupleNames | undefined => {
    if (written?.kind === 'typeParameter') return owner?.inner[written.index];
    if (!written || written.kind === 'methodParameter') return undefined;
    const elements = isTuple(part) ? remaining.splice(0, tupleElements(part).length) : [];
    const inner = innerTypes(part).map((arg, index) => visit(arg, innerSignatures(written)[index]));
    return elements.some(Boolean) || inner.some(Boolean) ? { elements, inner } : undefined;
  };
  return visit(type, signature);
}

/** The names in a field's type, given those of the value that has the field. */
export function namesInField(field: Field, owner: TupleNames | undefined): TupleNames | undefined {
  const { type: signature, token } = field.definition;
  if (signature.kind === 'primitive') return undefined;
  return nameTuples(field.type, signature, declaredNames(field.owner.module, token), owner);
}
