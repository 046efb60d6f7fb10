/** Methods and getters whose receiver and arguments are settled. */
import { givesNoValue, needsInstance, nullReceiver } from '../../errors/expressions';
import type { Token } from '../../metadata/tokens';
import { addressBytes, ObjectLayout, offsetAddress } from '../../target/memory';
import { Method, type NamedType, type Type } from '../../target/types/type';
import { declaredNames, nameTuples } from '../../values/tuple-names';
import type { Value } from '../../values/value';
import { lazily, type Operand, readInOrder, type Site } from './operand';
import { isCoreType } from './simple-values';

/** What a member is reached through. Through `base`, a virtual one is not dispatched. */
export type Receiver = Operand & { readonly isBase?: boolean };

export function declaredMethods(owner: NamedType, name: string): Method[] {
  return owner.definition.methods.filter((method) => method.name === name).map((method) => new Method(owner, method));
}

/** `T` for a `ref T` or an `in T`. */
export function withoutRef(type: Type): Type {
  return type.kind === 'byref' ? type.target : type;
}

export function readReceiver({ text }: Site, receiver: Operand | undefined): Value {
  if (!receiver) throw needsInstance(text);
  const value = receiver.read();
  if (value.isNull) throw nullReceiver(text, receiver.text);
  return value;
}

/** `declaration` is the property, where there is one: it has the names of any tuples in the result. */
export function invoke(
  site: Site,
  method: Method,
  receiver: Receiver | undefined,
  args: readonly Operand[],
  declaration?: Token,
): Operand {
  const { scope, text } = site;
  const { definition, returnType } = method;
  if (isCoreType(returnType, 'System.Void') && !site.isStatement) throw givesNoValue(text);
  const operand = lazily(text, withoutRef(returnType), () => {
    const self = definition.isStatic ? undefined : readReceiver(site, receiver);
    const result = scope.invoker.invoke(method, self, passed(site, method, args), receiver?.isBase);
    if (!result) return scope.overlay.holding(returnType, Buffer.alloc(0));
    const inherited =
      self?.type.kind === 'named' && self.type.args.length === method.typeArgs.length ? self.tupleNames : undefined;
    const names = nameTuples(
      returnType,
      definition.signature.returnType,
      declaredNames(method.module, declaration),
      inherited,
    );
    const named = result.at(result.type, result.place, names ?? result.tupleNames);
    return named.type.kind === 'byref' ? named.dereference() : named;
  });
  return { ...operand, origin: { kind: 'call', method, receiver, args } };
}

export function construct(site: Site, constructor: Method, args: readonly Operand[]): Operand {
  const read = () => site.scope.invoker.construct(constructor, passed(site, constructor, args));
  return lazily(site.text, constructor.owner, read);
}

/** An `in` parameter gets the address of a copy. */
function passed(site: Site, { parameterTypes }: Method, args: readonly Operand[]): Value[] {
  const { overlay } = site.scope;
  return readInOrder(site, args).map((arg, index) => {
    const parameter = parameterTypes[index];
    if (parameter?.kind !== 'byref') return arg;
    const box = overlay.box(arg);
    const address = () => offsetAddress(box.objectAddress, ObjectLayout.boxedValue);
    return overlay.homeOf(box).root(parameter, () => ({ bytes: addressBytes(address()) }));
  });
}
