// `DebuggerDisplay` and `DebuggerTypeProxy`: on a type, on one of its bases, or on an assembly with the type as `Target`.
import { attempt } from '../../errors/failure';
import type { CustomAttribute } from '../../metadata/custom-attributes';
import { Table, type Token, tokenOf } from '../../metadata/tokens';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { NamedType } from '../../target/types/type';
import { definitionName } from './serialized-types';

export interface Advice {
  readonly attribute: CustomAttribute;
  /** The type that it is for. */
  readonly owner: NamedType;
  /** The module that has it. */
  readonly module: Module;
}

type Kind = 'DebuggerDisplay' | 'DebuggerTypeProxy';

const assemblyToken = tokenOf(Table.Assembly, 1);

/** Built-in displays replace the framework's attributes on its own types, but no one else's attributes. */
export const isBaseLibrary = (module: Module): boolean => module.assemblyName.startsWith('System.');

function targetName({ named }: CustomAttribute): string | undefined {
  const name = named.get('Target') ?? named.get('TargetTypeName');
  return typeof name === 'string' ? definitionName(name) : undefined;
}

const assemblyAttributes = new WeakMap<Module, readonly CustomAttribute[]>();

function onAssembly(module: Module): readonly CustomAttribute[] {
  let attributes = assemblyAttributes.get(module);
  if (!attributes) {
    const all = isBaseLibrary(module) ? undefined : attempt(() => module.metadata.attributes(assemblyToken));
    attributes = (all ?? []).filter(({ typeName }) => typeName.startsWith('System.Diagnostics.Debugger'));
    assemblyAttributes.set(module, attributes);
  }
  return attributes;
}

export function memberAdvice(owner: NamedType, member: Token): Advice | undefined {
  const { module } = owner;
  const attribute = module.metadata.attribute(member, 'System.Diagnostics.DebuggerDisplayAttribute');
  return attribute && { attribute, owner, module };
}

/** What F# gives every union. It needs reflection, and fsharp.ts does as well without. */
const fSharpDisplay = '{__DebugDisplay(),nq}';

function findAdvice(kind: Kind, type: NamedType, { modules }: Target): Advice | undefined {
  const name = `System.Diagnostics.${kind}Attribute`;
  const fromAssemblies = [...modules].flatMap((module) =>
    onAssembly(module)
      .filter(({ typeName }) => typeName === name)
      .map((attribute) => ({ module, attribute })),
  );
  for (const owner of type.lineage) {
    const outer = fromAssemblies.find(({ attribute }) => attempt(() => targetName(attribute)) === owner.fullName);
    const { module } = outer ?? owner;
    const attribute = outer?.attribute ?? module.metadata.attribute(owner.definition.token, name);
    if (attribute && attempt(() => attribute.arguments[0]) !== fSharpDisplay) return { attribute, owner, module };
  }
  return undefined;
}

/** An assembly that loads later may have advice for it too. */
const known = new WeakMap<NamedType, { revision: number } & Record<Kind, Advice | undefined>>();

export function adviceFor(kind: Kind, type: NamedType, target: Target): Advice | undefined {
  const { revision } = target.modules;
  let advice = known.get(type);
  if (advice?.revision !== revision) {
    advice = {
      revision,
      DebuggerDisplay: findAdvice('DebuggerDisplay', type, target),
      DebuggerTypeProxy: findAdvice('DebuggerTypeProxy', type, target),
    };
    known.set(type, advice);
  }
  return advice[kind];
}
