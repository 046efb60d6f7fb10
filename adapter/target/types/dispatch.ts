// Which method a virtual or interface call reaches (ECMA-335 II.10.3 and II.12.2), worked out from metadata alone.
import { unknownCode } from '../../errors/interpreter';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { allInterfaces, isInstanceOf, matchesWithVariance } from './assignability';
import { resolveMethod, sameSignature, type Signed } from './members';
import { typeName } from './names';
import { type ArrayType, Method, type NamedType, type Type } from './type';
import type { Types } from './types';

const isSame = (left: Method, right: Method): boolean =>
  left.definition === right.definition && left.owner === right.owner;

const signed = ({ definition, owner }: Method): Signed => ({ signature: definition.signature, context: owner });

/** The virtual method of `type` with the name and signature of `like`. */
function namesake(types: Types, type: NamedType, like: Method): Method | undefined {
  const matches = type.definition.methods
    .filter((each) => each.name === like.definition.name && each.isVirtual)
    .map((each) => new Method(type, each))
    .filter((each) => sameSignature(types, signed(each), signed(like)));
  // `M(T)` and `M(int)` look alike once `T` is `int`.
  const shape = ({ definition }: Method): string => definition.signature.parameters.map(({ kind }) => kind).join();
  return matches.find((each) => shape(each) === shape(like)) ?? matches[0];
}

/** The method that introduced the vtable slot which this one overrides. */
export function baseDefinition(types: Types, method: Method): Method {
  const bases = method.definition.isVirtual && !method.definition.isNewSlot ? method.owner.lineage.slice(1) : [];
  const overridden = bases.map((base) => namesake(types, base, method)).find(Boolean);
  return overridden ? baseDefinition(types, overridden) : method;
}

/** The method that a MethodImpl row of `type` makes the override of `declared`, whatever its name. */
function explicitOverride(types: Types, type: NamedType, declared: Method): Method | undefined {
  const { metadata } = type.module;
  const nameOf = (token: Token): string =>
    (tableOf(token) === Table.MethodDef ? metadata.method(token) : metadata.memberRef(token)).name;
  const row = type.definition.overrides.find(
    ({ declaration }) =>
      nameOf(declaration) === declared.definition.name && isSame(resolveMethod(types, declaration, type), declared),
  );
  return row && resolveMethod(types, row.body, type);
}

function overrideIn(types: Types, method: Method, type: NamedType): Method {
  const { lineage } = type;
  const depth = lineage.findIndex((each) => each.definition === method.owner.definition);
  if (depth < 0) throw unknownCode(`${typeName(type)}.${method.definition.name}`);
  let latest = new Method(lineage[depth] ?? type, method.definition);
  // The methods by whose name and signature a derived type can still override this one.
  let visible = [latest];
  const all = [latest];
  for (const derived of lineage.slice(0, depth).reverse()) {
    const namesakes = visible.map((each) => namesake(types, derived, each));
    visible = visible.filter((_, index) => !namesakes[index]);
    const found =
      all.map((each) => explicitOverride(types, derived, each)).find(Boolean) ??
      namesakes.find((each) => each && !each.definition.isNewSlot);
    if (!found) continue;
    latest = found;
    visible.push(found);
    all.push(found);
  }
  return latest;
}

function implementationIn(types: Types, type: NamedType, declared: Method): Method | undefined {
  const explicit = explicitOverride(types, type, declared);
  if (explicit || declared.definition.isStatic || !type.interfaces.includes(declared.owner)) return explicit;
  // If a base type implements the interface too, its own mapping stands, and is looked at next.
  const isInherited = type.base !== undefined && allInterfaces(type.base).has(declared.owner);
  const candidates = (isInherited ? [type] : type.lineage).map((each) => namesake(types, each, declared));
  return candidates.find((each) => each?.definition.isPublic);
}

function defaultImplementation(types: Types, interfaces: NamedType[], declared: Method): Method | undefined {
  const overrides = interfaces.flatMap((each) => explicitOverride(types, each, declared) ?? []);
  if (overrides.length === 0) return declared;
  return overrides.find((one) => overrides.every((other) => isInstanceOf(types, one.owner, other.owner)));
}

function implementationOf(types: Types, method: Method, type: NamedType): Method | undefined {
  const interfaces = [...(type.definition.isInterface ? [type] : []), ...allInterfaces(type)];
  const declarations = interfaces
    .filter((each) => matchesWithVariance(types, each, method.owner))
    .sort((left, right) => Number(right === method.owner) - Number(left === method.owner))
    .map((each) => new Method(each, method.definition));
  for (const ancestor of type.lineage) {
    for (const declared of declarations) {
      const found = implementationIn(types, ancestor, declared);
      if (found) return found.definition.isVirtual ? overrideIn(types, found, type) : found;
    }
  }
  return declarations[0] && defaultImplementation(types, interfaces, declarations[0]);
}

/** A vector's generic interfaces are implemented by the generic methods of `SZArrayHelper`, with the vector as `this`. */
function vectorMethod(types: Types, method: Method, vector: ArrayType): Method {
  const helper = types.core('System.SZArrayHelper');
  const definition = helper.definition.methods.find((each) => each.name === method.definition.name);
  if (!definition) throw unknownCode(`${typeName(vector)}.${method.definition.name}`);
  return new Method(helper, definition, method.owner.args);
}

/** What a call of `method` runs for a receiver of this type. For a static interface method, it is the type argument. */
export function resolveVirtual(types: Types, method: Method, runtimeType: Type): Method {
  const { definition, owner, methodArgs } = method;
  if (!definition.isVirtual) return method;
  if (runtimeType.kind === 'array' && owner.args.length > 0) return vectorMethod(types, method, runtimeType);
  const type = runtimeType.kind === 'array' ? types.core('System.Array') : runtimeType;
  const resolve = owner.definition.isInterface ? implementationOf : overrideIn;
  const found = type.kind === 'named' ? resolve(types, method, type) : undefined;
  if (!found || found.definition.isAbstract) throw unknownCode(`${typeName(runtimeType)}.${definition.name}`);
  return new Method(found.owner, found.definition, methodArgs);
}
