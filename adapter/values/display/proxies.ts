import { attempt } from '../../errors/failure';
import { isInstanceOf } from '../../target/types/assignability';
import { isReferenceType, Method, type NamedType } from '../../target/types/type';
import type { Value } from '../value';
import type { Advice } from './attributes';
import { serializedType } from './serialized-types';
import type { View } from './view';

/** An open generic proxy takes the type arguments of the type that it is for. */
function proxyType({ attribute, owner, module }: Advice, { scope }: View): NamedType | undefined {
  const [name] = attribute.arguments;
  const type = typeof name === 'string' && serializedType(name, { types: scope.target.types, module }, owner.args);
  return type && type.kind === 'named' ? type : undefined;
}

/** The object that a `DebuggerTypeProxy` names, made for this value. Nothing where it cannot be made. */
export function makeProxy(value: Value, advice: Advice, view: View): Value | undefined {
  const { target, overlay, invoker } = view.scope;
  return attempt(() => {
    const type = proxyType(advice, view);
    for (const definition of type?.definition.methods.filter(({ name }) => name === '.ctor') ?? []) {
      const constructor = type && new Method(type, definition);
      const [parameter, second] = constructor?.parameterTypes ?? [];
      if (!constructor || !parameter || second || !isInstanceOf(target.types, value.type, parameter)) continue;
      const argument = isReferenceType(parameter) && !isReferenceType(value.type) ? overlay.box(value) : value;
      return invoker.construct(constructor, [argument.at(parameter)]);
    }
    return undefined;
  });
}
