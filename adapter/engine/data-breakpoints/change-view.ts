// A change as the user sees it: in words, and as variables.
import { dataNotes } from '../../errors/data-breakpoints';
import { attempt } from '../../errors/failure';
import type { IlOffset } from '../../metadata/tokens';
import { sourceFieldName } from '../../target/generated-names';
import { roleOf } from '../../target/generated-variables';
import { addressBytes, type Address } from '../../target/memory';
import { instanceFields } from '../../target/types/fields';
import { namedPart } from '../../target/types/type';
import { valueText } from '../../values/display/text';
import type { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import { createScope } from '../control/scopes';
import type { ModuleParts } from '../modules/parts';
import { configuredFormat, viewOf } from '../variables/view';
import type { Cell, Change } from './cell';
import type { Sample } from './sample';

const longestValue = 200;

function objectOf(overlay: Overlay, { holder }: Cell): Value | undefined {
  if (!holder?.address) return undefined;
  const type = overlay.target.memory.typeAt(holder.address);
  return overlay.root(type, () => ({ bytes: addressBytes(holder.address ?? (0 as Address)) }));
}

/** No frame is needed, so that a change can be told at any time. */
function textOf({ target, settings }: ModuleParts, find: (overlay: Overlay) => Value | undefined): string | undefined {
  const { module, definition } = target.types.primitive('object');
  const [method] = definition.methods.map((each) => target.types.method(module, each));
  if (!method) return undefined;
  const scope = createScope(target, () => ({ method, offset: 0 as IlOffset, frame: undefined, variables: () => [] }));
  const text = attempt(() => {
    const value = find(scope.overlay);
    return value && valueText(value, viewOf(scope, configuredFormat(settings)));
  });
  if (!text || text.length <= longestValue) return text;
  // A string that is left open would not be recognised as one, where credentials are masked.
  const start = text.slice(0, longestValue);
  return start.replace(/\\./g, '').split('"').length % 2 === 0 ? `${start}…"` : `${start}…`;
}

export function sampleText(parts: ModuleParts, sample: Sample): string {
  sample.shown = textOf(parts, (overlay) => sample.valueIn(overlay)) ?? sample.shown;
  return sample.shown ?? dataNotes.collectedValue;
}

export function changeText(parts: ModuleParts, name: string, { cell, from, to }: Change, namesObject: boolean): string {
  const object = namesObject ? textOf(parts, (overlay) => objectOf(overlay, cell)) : undefined;
  return dataNotes.changed(name, sampleText(parts, from), sampleText(parts, to), object);
}

/** `$old`, `$new`, and `$object` unless it is static or one of the compiler's. */
export function changeVariables(overlay: Overlay, { cell, from, to }: Change): Variable[] {
  const isCompilers = cell.path[0].owner.definition.name.startsWith('<');
  const values = {
    $old: from.valueIn(overlay),
    $new: to.valueIn(overlay),
    $object: isCompilers ? undefined : objectOf(overlay, cell),
  };
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value, isCopy: true } : []));
}

/**
 * What a condition can name. It is written before it is known which method will write. So the names by which the
 * breakpoint was set keep their meaning, and the object's other members fill in where the frame has no such name.
 */
export function conditionVariables(overlay: Overlay, change: Change, text: string, ofFrame: Variable[]): Variable[] {
  const { path } = change.cell;
  const object = objectOf(overlay, change.cell);
  const fields = object ? (namedPart(object.type)?.lineage.flatMap(instanceFields) ?? []) : [path[0]];
  const members = fields.map((field) => ({
    field,
    name: roleOf(field.name)?.name ?? sourceFieldName(field.name),
    value: object ? object.fieldOf(field) : staticValue(overlay, field, undefined),
  }));
  const watched = members.find(
    ({ field }) => field.definition.token === path[0].definition.token && field.owner.module === path[0].owner.module,
  );
  const [member, holder, ...more] = text
    .split('.')
    .slice(0, path.length > 1 ? 1 - path.length : undefined)
    .reverse();
  const own = changeVariables(overlay, change);
  const asSet = [
    ...(watched && member ? [{ name: member, value: watched.value }] : []),
    ...(object && holder && holder !== 'this' && more.length === 0 ? [{ name: holder, value: object }] : []),
  ];
  const fallbacks = own.flatMap(({ name, value }) =>
    name === '$old' ? [] : { name: name === '$new' ? 'value' : 'this', value },
  );
  return [...own, ...asSet, ...ofFrame, ...members.map(({ name, value }) => ({ name, value })), ...fallbacks];
}
