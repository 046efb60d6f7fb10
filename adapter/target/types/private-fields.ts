// The class library's private fields are reached only through here. A layout that declares one is first compared with
// the metadata of the very assembly, as a package can be newer or older than the runtime that it runs on.
import type { TypeDef } from '../../metadata/definitions';
import type { Metadata } from '../../metadata/metadata';
import type { TypeSignature } from '../../metadata/signatures';
import { Table, tableOf } from '../../metadata/tokens';
import { type LayoutName, managedLayouts } from '../../runtime/managed-layouts';
import type { Fields } from '../../runtime/managed/layout';
import type { Field, NamedType } from './type';

const layoutsByType = new Map<string, LayoutName[]>();
for (const name of Object.keys(managedLayouts) as LayoutName[]) {
  for (const type of Object.keys(managedLayouts[name].types)) {
    layoutsByType.set(type, [...(layoutsByType.get(type) ?? []), name]);
  }
}

function spelling(metadata: Metadata, owner: TypeDef, type: TypeSignature): string {
  const spell = (inner: TypeSignature): string => spelling(metadata, owner, inner);
  switch (type.kind) {
    case 'primitive':
      return type.name;
    case 'named': {
      const { token, args } = type;
      const { name } = tableOf(token) === Table.TypeDef ? metadata.typeDef(token) : metadata.typeRef(token);
      return name.replace(/`\d+$/, '') + (args.length > 0 ? `<${args.map(spell).join(', ')}>` : '');
    }
    case 'array':
      return `${spell(type.element)}[${','.repeat(type.rank - 1)}]`;
    case 'pointer':
      return `${spell(type.target)}*`;
    case 'byref':
      return `ref ${spell(type.target)}`;
    case 'typeParameter':
      return owner.genericParameters[type.index]?.name ?? '';
    default:
      return 'delegate*';
  }
}

/** The type that an assembly itself defines under a name such as ``System.Collections.Generic.HashSet`1+Entry``. */
export function definitionIn(metadata: Metadata, fullName: string): TypeDef | undefined {
  const [outermost = '', ...nested] = fullName.split('+');
  const dot = outermost.lastIndexOf('.');
  return nested.reduce(
    (outer, name) => outer?.nested.find((each) => each.name === name),
    metadata.findType(outermost.slice(0, Math.max(dot, 0)), outermost.slice(dot + 1)),
  );
}

function hasFields(metadata: Metadata, type: TypeDef, fields: Fields, isExact = false): boolean {
  const stored = type.fields.filter(({ isStatic }) => !isStatic).map(({ name }) => name);
  if (isExact && stored.join() !== Object.keys(fields).join()) return false;
  return Object.entries(fields).every(([name, allowed]) => {
    const field = type.fields.find((each) => each.name === name);
    return field !== undefined && allowed.split(' | ').includes(spelling(metadata, type, field.type));
  });
}

/** The types of a layout whose fields differ in this assembly. */
export function departuresFrom(name: LayoutName, metadata: Metadata): string[] {
  const { types, isExact } = managedLayouts[name];
  return Object.entries(types).flatMap(([fullName, fields]) => {
    const type = definitionIn(metadata, fullName);
    return type && !hasFields(metadata, type, fields, isExact) ? [fullName] : [];
  });
}

const checked = new WeakMap<Metadata, Map<LayoutName, boolean>>();

/** Whether the layout is in force, and the assembly that defines `type` agrees with it. */
export function hasLayout({ resolver, module: { metadata } }: NamedType, name: LayoutName): boolean {
  if (!resolver.profile.assumes(name)) return false;
  let known = checked.get(metadata);
  if (!known) checked.set(metadata, (known = new Map<LayoutName, boolean>()));
  if (!known.has(name)) known.set(name, departuresFrom(name, metadata).length === 0);
  return known.get(name) === true;
}

/**
 * Whether the type itself has declared layouts, and none is in force. With `field`, only layouts with that field count.
 */
export function lacksLayout(type: NamedType, field?: string): boolean {
  const { fullName } = type;
  const layouts = layoutsByType
    .get(fullName)
    ?.filter((name) => field === undefined || Object.hasOwn(managedLayouts[name].types[fullName] ?? {}, field));
  return layouts !== undefined && layouts.length > 0 && !layouts.some((name) => hasLayout(type, name));
}

/** Whether a layout that is in force covers the type. */
export const isLaidOut = (type: NamedType): boolean => layoutsByType.has(type.fullName) && !lacksLayout(type);

/** A private field of a type or of its nearest base that has it. Nothing where its layout is not in force. */
export function knownField(type: NamedType, name: string): Field | undefined {
  for (const owner of type.lineage) {
    const field = owner.fields.find((each) => each.name === name);
    if (field) return lacksLayout(owner, name) ? undefined : field;
  }
  return undefined;
}
