import type { MethodDef } from '../metadata/definitions';
import { enclosingMember } from './enclosing-methods';
import { isClosureType, memberName, stateMachineOfType, userType } from './generated-names';
import {
  argumentList,
  isShortened,
  qualifiedName,
  simpleName,
  spelledName,
  type Spelling,
  withoutNamespaces,
} from './types/names';
import type { Method, Type } from './types/type';
import type { Types } from './types/types';

/** For the `MoveNext` of a state machine, the method that the user wrote. Any other stands for itself. */
export function writtenMethod(types: Types, method: Method): Method {
  const machine = stateMachineOfType(method.module, method.owner.definition);
  if (!machine || (method.definition.latest !== machine.moveNext && !method.definition.name.startsWith('<>m__')))
    return method;
  return types.method(method.module, machine.kickoff, method.typeArgs);
}

// prettier-ignore
const operators: Record<string, string> = {
  Addition: '+', Subtraction: '-', Multiply: '*', Division: '/', Modulus: '%', UnaryPlus: '+', UnaryNegation: '-',
  Increment: '++', Decrement: '--', Equality: '==', Inequality: '!=', LessThan: '<', GreaterThan: '>',
  LessThanOrEqual: '<=', GreaterThanOrEqual: '>=', BitwiseAnd: '&', BitwiseOr: '|', ExclusiveOr: '^', LogicalNot: '!',
  OnesComplement: '~', LeftShift: '<<', RightShift: '>>', UnsignedRightShift: '>>>', True: 'true', False: 'false',
};

/** Such as `operator +`, for the name that metadata has for an operator. */
export function operatorName(member: string): string | undefined {
  if (member === 'op_Implicit' || member === 'op_Explicit')
    return `${member.slice('op_'.length).toLowerCase()} operator`;
  const operator = member.startsWith('op_') ? operators[member.slice('op_'.length)] : undefined;
  return operator && `operator ${operator}`;
}

function spelled(member: string, method: MethodDef, isAround: boolean): string {
  const operator = operatorName(member);
  if (operator) return operator;
  if (member === '.ctor' || member === '.cctor') return simpleName(userType(method.owner));
  const [, prefix = '', accessor, property] = /^(.*\.)?(get|set|add|remove)_([^.]+)$/.exec(member) ?? [];
  const isAccessor = accessor !== undefined && (method.isSpecialName || isAround);
  const isIndexer = property === 'Item' && method.signature.parameters.length > (accessor === 'get' ? 0 : 1);
  return isAccessor ? `${prefix}${isIndexer ? 'this[]' : property}.${accessor}` : member;
}

/** Such as `Shop.Cart<int>.Add`, `Shop.Cart<int>.Total.get` or `Program.Main.lambda`. */
export function methodName(method: Method, spelling?: Spelling): string {
  const { definition, typeArgs, methodArgs } = method;
  const owner = userType(definition.owner);
  const ownerArity = owner.genericParameters.length;
  const { member: named, inner } = memberName(definition.name);
  const member = named || memberName(enclosingMember(method.module, definition).name).member;
  // The class and the method around a compiled expression are the debugger's own.
  if (method.module.isOurs) return inner ?? 'the expression';
  // A closure takes over the generic parameters of the method around it.
  const outerArgs = argumentList(typeArgs.slice(ownerArity), spelling);
  // An explicit implementation has the full name of its interface before its own.
  const own = isShortened(spelling) ? member.replace(/^.+(?=\.[^.]+$)/, withoutNamespaces) : member;
  const path = [
    qualifiedName(owner, typeArgs.slice(0, ownerArity), spelling),
    spelled(own, definition, member !== definition.name) + outerArgs,
  ];
  return [...path, inner].filter(Boolean).join('.') + argumentList(methodArgs, spelling);
}

/** The compiler passes captured variables to a local function in parameters of its own. */
export const isClosureParameter = (type: Type): boolean =>
  type.kind === 'byref' && type.target.kind === 'named' && isClosureType(type.target.definition);

interface Parameter {
  name: string | undefined;
  /** With `ref`, `out` or `in`. */
  type: string;
}

/** Those that the user wrote. */
export function parametersOf(method: Method, spelling?: Spelling): Parameter[] {
  return method.parameterTypes.flatMap((type, index) => {
    if (isClosureParameter(type)) return [];
    const { name, isOut, isIn } = method.definition.parameters[index] ?? {};
    const modifier = isOut && !isIn ? 'out' : isIn && !isOut ? 'in' : 'ref';
    const text =
      type.kind === 'byref' ? `${modifier} ${spelledName(type.target, spelling)}` : spelledName(type, spelling);
    // A discard in a lambda is given a name such as `<p0>`.
    return [{ name: name?.startsWith('<') ? '_' : name, type: text }];
  });
}

/** The name with the types and names of the parameters. */
export function methodSignature(method: Method, spelling?: Spelling): string {
  const parameters = parametersOf(method, spelling).map(({ name, type }) => (name ? `${type} ${name}` : type));
  return `${methodName(method, spelling)}(${parameters.join(', ')})`;
}
