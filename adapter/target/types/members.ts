// From a token in a method's IL to the field or method that it means.
import { unknownCode } from '../../errors/interpreter';
import type { MethodSignature, TypeSignature } from '../../metadata/signatures';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { typeName } from './names';
import { type Field, type GenericContext, Method, type NamedType, type Type } from './type';
import type { Types } from './types';

/** A signature, with the context that resolves its tokens and generic parameters. */
export interface Signed {
  readonly signature: MethodSignature;
  readonly context: GenericContext;
}

export function sameSignature(types: Types, left: Signed, right: Signed): boolean {
  const { parameters, returnType, genericArity } = left.signature;
  const other = right.signature;
  if (parameters.length !== other.parameters.length || genericArity !== other.genericArity) return false;
  const same = (one: TypeSignature, another: TypeSignature | undefined): boolean =>
    another !== undefined && types.resolve(one, left.context) === types.resolve(another, right.context);
  return parameters.every((each, index) => same(each, other.parameters[index])) && same(returnType, other.returnType);
}

function ownerOf(types: Types, token: Token, context: GenericContext): NamedType {
  const owner = types.resolve(token, context);
  if (owner.kind !== 'named') throw unknownCode(typeName(owner));
  return owner;
}

export function resolveField(types: Types, token: Token, context: GenericContext): Field {
  const { metadata } = context.module;
  if (tableOf(token) === Table.Field) {
    const definition = metadata.field(token);
    const field = types.named(context.module, definition.owner).fields.find((each) => each.definition === definition);
    if (!field) throw unknownCode(definition.name);
    return field;
  }
  const { parent, name } = metadata.memberRef(token);
  const field = ownerOf(types, parent, context).findField(name);
  if (!field) throw unknownCode(name);
  return field;
}

export function resolveMethod(types: Types, token: Token, context: GenericContext): Method {
  const { module } = context;
  if (tableOf(token) === Table.MethodDef) {
    const definition = module.metadata.method(token);
    const isOwn = definition.owner.genericParameters.length > 0;
    return new Method(types.named(module, definition.owner, isOwn ? context.typeArgs : []), definition);
  }
  if (tableOf(token) === Table.MethodSpec) {
    const { method, args } = module.metadata.methodSpec(token);
    const { owner, definition } = resolveMethod(types, method, context);
    const methodArgs = args.map((arg) => types.resolve(arg, context));
    return new Method(owner, definition, methodArgs);
  }
  const { parent, name, signature } = module.metadata.memberRef(token);
  const owner = ownerOf(types, parent, context);
  // A MemberRef's signature has the type's generic parameters still open.
  const open = (type: GenericContext): GenericContext => ({ module: type.module, typeArgs: [], methodArgs: [] });
  for (const type of signature.kind === 'method' ? owner.lineage : []) {
    const definition = type.definition.methods.find(
      (each) =>
        each.name === name &&
        signature.kind === 'method' &&
        sameSignature(
          types,
          { signature: signature.method, context: open(context) },
          { signature: each.signature, context: open(type) },
        ),
    );
    if (definition) return new Method(type, definition);
  }
  throw unknownCode(`${typeName(owner)}.${name}`);
}

/** The type's own method of this name that takes these parameters, or this many. */
export function findMethod(
  owner: NamedType,
  name: string,
  parameters: number | readonly Type[],
  methodArgs: readonly Type[] = [],
): Method | undefined {
  const count = typeof parameters === 'number' ? parameters : parameters.length;
  return owner.definition.methods
    .filter((each) => each.name === name && each.signature.parameters.length === count)
    .map((each) => new Method(owner, each, methodArgs))
    .find((each) => typeof parameters === 'number' || each.parameterTypes.every((type, at) => type === parameters[at]));
}
