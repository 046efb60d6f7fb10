// A recorded value cannot be expanded later, so its text has its first items, or its fields if it would say nothing else.
import { attempt } from '../../errors/failure';
import { recordingNotes } from '../../errors/recording';
import { isGeneratedType, sourceFieldName } from '../../target/generated-names';
import { instanceFields } from '../../target/types/fields';
import { simpleName, typeName, withoutNamespaces } from '../../target/types/names';
import { type NamedType, namedPart } from '../../target/types/type';
import { collectionOf } from '../../values/display/collections/known';
import { valueText } from '../../values/display/text';
import { ellipsis, type View } from '../../values/display/view';
import type { Value } from '../../values/value';

const budget = { characters: 160, parts: 8, depth: 2 };

export const shortened = (text: string, length = budget.characters): string =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') + ellipsis : text;

/** The first parts, as far as they fit. */
function listed(count: number, partAt: (index: number) => string, rest: string): string {
  const parts: string[] = [];
  while (parts.length < Math.min(count, budget.parts) && parts.join(', ').length < budget.characters - 40)
    parts.push(partAt(parts.length));
  return [...parts, ...(parts.length < count ? [rest] : [])].join(', ');
}

function fieldsText(value: Value, type: NamedType, view: View, depth: number): string | undefined {
  const fields = type.lineage.filter(({ module }) => module.pdb && !module.isOptimized).flatMap(instanceFields);
  if (fields.length === 0 || isGeneratedType(type.definition)) return undefined;
  const partAt = (index: number): string => {
    const field = fields[index];
    return field ? `${sourceFieldName(field.name)} = ${write(value.fieldOf(field), view, depth + 1)}` : '';
  };
  return `${simpleName(type.definition)} { ${listed(fields.length, partAt, ellipsis)} }`;
}

function write(declared: Value, view: View, depth: number): string {
  const value = declared.actual;
  const text = valueText(value, view);
  const type = namedPart(value.type);
  if (value.isNull || type?.primitive || type?.isEnum) return text;
  const items = depth < budget.depth ? collectionOf(value) : undefined;
  if (items && !items.isAlsoObject && !text.startsWith('"')) {
    const itemAt = (index: number): string => {
      const { key, value: item } = items.at(index);
      return (key ? `[${write(key, view, depth + 1)}] = ` : '') + write(item, view, depth + 1);
    };
    return `[${listed(items.count, itemAt, `${ellipsis} ${items.count} in all`)}]`;
  }
  if (type?.ancestor('System.Delegate')) return text.replace(/\(.*/s, '').split('.').slice(-3).join('.');
  // A `ToString` of a library's often gives no more than that of `object`.
  const isNameAlone =
    text === `{${typeName(value.type)}}` || (type !== undefined && text.startsWith(`{${type.fullName}[`));
  if (!isNameAlone) return text;
  return (
    (type && depth === 0 ? fieldsText(value, type, view, depth) : undefined) ??
    `{${withoutNamespaces(typeName(value.type))}}`
  );
}

export const briefText = (value: () => Value, view: View): string =>
  shortened(attempt(() => write(value(), view, 0)) ?? recordingNotes.unreadable);

/** All that the user's types keep in an object, whatever its display shows of that. */
export function stateText(value: Value, view: View): string | undefined {
  return attempt(() => {
    const { actual } = value;
    const type = namedPart(actual.type);
    const text = type && fieldsText(actual, type, view, 0);
    return text && shortened(text);
  });
}
