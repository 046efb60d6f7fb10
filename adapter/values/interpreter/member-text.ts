// What `ToString` gives for the members and parameters of reflection.
import { isScalarName } from '../scalars';
import type { Type } from '../../target/types/type';
import type { ReflectedMember } from './reflected-members';
import { reflectionName } from './reflection-names';

function goesByName(type: Type): boolean {
  if (type.kind === 'opaque') return true;
  if (type.kind !== 'named') return goesByName(type.kind === 'array' ? type.element : type.target);
  const { primitive, definition } = type;
  return (
    isScalarName(primitive) || primitive === 'void' || primitive === 'typedref' || definition.enclosing !== undefined
  );
}

export const signatureName = (type: Type): string => reflectionName(type, goesByName(type) ? 'name' : 'text');

const parameterList = (types: readonly Type[]): string =>
  types.map((type) => signatureName(type).replace(/&$/, ' ByRef')).join(', ');

export function memberText(member: ReflectedMember): string {
  const head = `${signatureName(member.type)} ${member.name}`;
  if (member.kind === 'field') return head;
  if (member.kind === 'property') {
    const { owner, definition } = member;
    const indexes = definition.signature.parameters.map((parameter) => owner.resolver.resolve(parameter, owner));
    return indexes.length > 0 ? `${head} [${parameterList(indexes)}]` : head;
  }
  const { methodArgs, parameterTypes } = member.method;
  const args = methodArgs.map((arg) => reflectionName(arg, 'name')).join();
  return `${head}${args && `[${args}]`}(${parameterList(parameterTypes)})`;
}
