import { badFunctionName } from '../../errors/breakpoints';
import type { MethodDef } from '../../metadata/definitions';
import { memberName, userType } from '../../target/generated-names';
import type { Module } from '../../target/module';
import { simpleName, typeName } from '../../target/types/names';
import { primitiveNamed } from '../../target/types/primitives';
import type { Types } from '../../target/types/types';

const longestName = 2048;

/** Splits at the commas that are inside no brackets. */
function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('<(['.includes(character)) - Number('>)]'.includes(character));
    if (character === ',' && depth === 0) items.push('');
    else items.push(`${items.pop() ?? ''}${character}`);
  }
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

export function withoutGenerics(text: string): string {
  const shorter = text.replace(/<[^<>]*>|`\d+/g, '');
  return shorter === text ? text : withoutGenerics(shorter);
}

/** One spelling for all the ways to write a parameter: no namespaces, modifiers, name or spaces, and C#'s keywords. */
function plainType(parameter: string): string {
  return parameter
    .replace(/^((ref|out|in|params|this|scoped|readonly)\s+)+/, '')
    .replace(/(?<=[\p{L}\p{N}_>\])?*])\s+@?[\p{L}_][\p{L}\p{N}_]*$/u, '')
    .replace(/[\p{L}\p{N}_]+\.|\s/gu, '')
    .replace(/[\p{L}\p{N}_]+/gu, (name) => primitiveNamed(`System.${name}`) ?? (name === 'Decimal' ? 'decimal' : name));
}

const endsWith = (path: readonly string[], ending: readonly string[]): boolean =>
  ending.every((part, index) => part === path[path.length - ending.length + index]);

/** The name of a function breakpoint: `Method`, `Type.Method` or `Shop.dll!Namespace.Type.Method(int, string)`. */
export class FunctionName {
  private readonly module: string | undefined;
  private readonly owner: string[];
  readonly member: string;
  private readonly parameters: string[] | undefined;

  constructor(text: string) {
    if (text.length > longestName) throw badFunctionName(`${text.slice(0, 100)}…`);
    const [, module, name = '', list] =
      /^(?:([^!()]+)!)?(?:global::)?([^()]+?)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
    const path = withoutGenerics(name).split(/(?<!\.)[.+]/);
    if (!path.every((part) => /^(\.c?ctor|@?[\p{L}_][\p{L}\p{N}_]*)$/u.test(part))) throw badFunctionName(text);
    this.member = (path.pop() ?? '').replace('@', '');
    this.owner = path;
    this.module = module;
    this.parameters = list === undefined ? undefined : splitList(list).map(plainType);
  }

  /** A library is searched only for a name with its namespace or module: the framework has a `Parse` or two. */
  methodsIn(module: Module, types: Types): MethodDef[] {
    const isLibrary = module.isOptimized && (!module.pdb || module.image.isReadyToRun);
    if (this.module ? ![module.name, module.assemblyName].includes(this.module) : isLibrary && this.owner.length < 2)
      return [];
    const { metadata } = module;
    const candidates = isLibrary
      ? metadata.methodsNamed(this.member)
      : [...metadata.typeDefs()].flatMap((type) => type.methods);
    return candidates.filter(
      (method) => method.rva !== 0 && this.isNameOf(method) && this.hasParametersOf(module, method, types),
    );
  }

  private isNameOf(method: MethodDef): boolean {
    const { member, inner } = memberName(method.name);
    const type = userType(method.owner);
    if (inner === 'lambda' || (type !== method.owner && !inner)) return false;
    const typePath = (): string[] => withoutGenerics(type.fullName).split(/[.+]/);
    if (inner)
      return (
        inner === this.member && (endsWith(typePath(), this.owner) || endsWith([...typePath(), member], this.owner))
      );

    // An explicit implementation has its interface's name in front, and an accessor `get_` or `set_`.
    const bare = member.replace(/^.+\./, '');
    const names =
      member === '.ctor' ? [member, simpleName(type)] : [bare, ...(method.isSpecialName ? [bare.slice(4)] : [])];
    if (!names.includes(this.member)) return false;
    const interfacePath = withoutGenerics(member).split('.').slice(0, -1);
    return endsWith(typePath(), this.owner) || endsWith([...typePath(), ...interfacePath], this.owner);
  }

  private hasParametersOf(module: Module, method: MethodDef, types: Types): boolean {
    if (!this.parameters) return true;
    const actual = types.method(module, method).parameterTypes.map((type) => plainType(typeName(type)));
    // `string?` is `string`, where `int?` is not `int`.
    const matches = (wanted: string, index: number): boolean =>
      wanted === actual[index] || (wanted === `${actual[index]}?` && actual[index] === 'string');
    return actual.length === this.parameters.length && this.parameters.every(matches);
  }
}
