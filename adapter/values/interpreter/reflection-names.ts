import { unknownCode } from '../../errors/interpreter';
import type { TypeDef } from '../../metadata/definitions';
import type { Module } from '../../target/module';
import type { Type } from '../../target/types/type';

/** `Name`, `ToString()`, `FullName` and `AssemblyQualifiedName`, and how the runtime's exceptions name a type. */
type Style = 'name' | 'text' | 'full' | 'withAssembly' | 'inMessage';

const escaped = (name: string): string => name.replace(/[,+&*[\]\\]/g, '\\$&');

function qualified({ enclosing, namespace, name }: TypeDef, style: Style): string {
  if (enclosing && style !== 'inMessage') return `${qualified(enclosing, style)}+${escaped(name)}`;
  return escaped(namespace ? `${namespace}.${name}` : name);
}

function assemblyDisplayName(module: Module): string {
  const { assembly } = module.metadata;
  if (!assembly) throw unknownCode(module.name);
  const { name, version, culture } = assembly;
  return `${name}, Version=${version}, Culture=${culture || 'neutral'}, PublicKeyToken=${module.manifest.publicKeyToken ?? 'null'}`;
}

function assemblyOf(type: Type): string {
  if (type.kind === 'opaque') throw unknownCode(type.name);
  return type.kind === 'named'
    ? assemblyDisplayName(type.module)
    : assemblyOf(type.kind === 'array' ? type.element : type.target);
}

/** As reflection spells it. */
export function reflectionName(type: Type, style: Style): string {
  if (style === 'withAssembly') return `${reflectionName(type, 'full')}, ${assemblyOf(type)}`;
  switch (type.kind) {
    case 'array':
      return `${reflectionName(type.element, style)}[${type.isVector ? '' : ','.repeat(type.rank - 1) || '*'}]`;
    case 'pointer':
      return `${reflectionName(type.target, style)}*`;
    case 'byref':
      return `${reflectionName(type.target, style)}&`;
    case 'opaque':
      if (type.shape !== 'unknown') throw unknownCode(type.name);
      return type.name;
    case 'named': {
      if (style === 'name') return escaped(type.definition.name);
      const args = type.args
        .map((arg) => (style === 'full' ? `[${reflectionName(arg, 'withAssembly')}]` : reflectionName(arg, 'text')))
        .join();
      return `${qualified(type.definition, style)}${args && `[${args}]`}`;
    }
  }
}
