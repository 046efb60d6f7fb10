// An instruction as ildasm would write it, but with the names that C# gives to types.
import { attempt } from '../../errors/failure';
import type { Instruction } from '../../metadata/instructions';
import { operandTypeOf } from '../../metadata/opcodes';
import { formatToken, Table, tableOf, type Token, userStringTag } from '../../metadata/tokens';
import { callee } from '../../target/call-sites';
import { argumentList, typeName } from '../../target/types/names';
import { type Method, namedPart } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import { quoteString } from '../../values/text/literals';
import { scopesAt } from '../../values/variables';

const label = (offset: number): string => `IL_${offset.toString(16).padStart(4, '0')}`;

function memberText(types: Types, method: Method, token: Token): string {
  const { module } = method;
  const called = callee(module, token);
  if (!called) {
    const { parent, name } = module.metadata.memberRef(token);
    return `${typeName(method.resolve(parent))}::${name}`;
  }
  const owner = method.resolve(called.owner);
  const methodArgs = called.methodArgs.map((arg) => method.resolve(arg));
  const context = { module, typeArgs: namedPart(owner)?.args ?? [], methodArgs };
  const parameters = called.signature.parameters.map((parameter) => typeName(types.resolve(parameter, context)));
  return `${typeName(owner)}::${called.name}${argumentList(methodArgs)}(${parameters.join(', ')})`;
}

function tokenText(types: Types, method: Method, token: Token): string | undefined {
  const { metadata } = method.module;
  switch (tableOf(token)) {
    case userStringTag:
      return quoteString(metadata.userString(token));
    case Table.TypeDef:
    case Table.TypeRef:
    case Table.TypeSpec:
      return typeName(method.resolve(token));
    case Table.Field: {
      const { owner, name } = metadata.field(token);
      return `${typeName(method.resolve(owner.token))}::${name}`;
    }
    case Table.MethodDef:
    case Table.MemberRef:
    case Table.MethodSpec:
      return memberText(types, method, token);
    default:
      return undefined;
  }
}

function operandText(types: Types, method: Method, { name, operand, wide, targets = [] }: Instruction): string {
  switch (operandTypeOf(name)) {
    case undefined:
      return '';
    case 'token':
      return attempt(() => tokenText(types, method, operand as Token)) ?? formatToken(operand as Token);
    case 'branch':
    case 'shortBranch':
      return label(operand);
    case 'switch':
      return `(${targets.map(label).join(', ')})`;
    default:
      return String(wide ?? operand);
  }
}

function variableName(method: Method, { name, operand, offset, next }: Instruction): string | undefined {
  const [, kind, digit] = /^(?:ld|st)(loc|arg)a?(?:\.s|\.(\d))?$/.exec(name) ?? [];
  if (!kind) return undefined;
  const index = Number(digit ?? operand);
  const { isStatic, parameters } = method.definition;
  if (kind === 'arg') return !isStatic && index === 0 ? 'this' : parameters[index - Number(!isStatic)]?.name;
  // A slot of decompiled code can take on a new name with the store that ends a statement.
  const scopes = scopesAt(method, offset).concat(name.startsWith('st') ? scopesAt(method, next) : []);
  return scopes.flatMap(({ variables }) => variables).findLast(({ slot }) => slot === index)?.name;
}

export function instructionText(types: Types, method: Method, instruction: Instruction): string {
  const variable = variableName(method, instruction);
  const parts = [instruction.name, operandText(types, method, instruction), variable && `// ${variable}`];
  return parts.filter(Boolean).join(' ');
}
