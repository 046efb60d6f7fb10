// `IConfiguration`. Its own display sorts all keys again for every section, which is too much to interpret.
import { outOfTime, unknownLayout } from '../../../errors/display';
import { findMethod } from '../../../target/types/members';
import { typeName } from '../../../target/types/names';
import { namedPart } from '../../../target/types/type';
import { quoteString } from '../../text/literals';
import type { Value } from '../../value';
import type { Item } from '../collections/collection';
import { collectionOf } from '../collections/known';
import { failedRow, type Row, storedRow } from '../row';
import type { View } from '../view';
import type { Form, Forms } from './form';

const namespace = 'Microsoft.Extensions.Configuration';
const deepestChain = 8;

const isOf = (value: Value, name: string): boolean => namedPart(value.actual.type)?.fullName === `${namespace}.${name}`;

function itemsIn(collection: Value): Item[] {
  const items = collectionOf(collection);
  if (!items) throw unknownLayout(typeName(collection.type));
  return Array.from({ length: items.count }, (_, index) => items.at(index));
}

function providerKeys(provider: Value, depth: number): string[] {
  if (isOf(provider, 'ChainedConfigurationProvider') && depth < deepestChain) {
    return keysOf(provider.field('_config'), depth + 1);
  }
  const { type } = provider.actual;
  const lister = namedPart(type)?.lineage.find((owner) => findMethod(owner, 'GetChildKeys', 2));
  if (lister?.fullName !== `${namespace}.ConfigurationProvider`) throw unknownLayout(typeName(type));
  return itemsIn(provider.field('<Data>k__BackingField')).flatMap(({ key }) => key?.text() ?? []);
}

/** As its indexer takes them. */
function keysOf(configuration: Value, depth = 0): string[] {
  if (isOf(configuration, 'ConfigurationSection')) {
    const prefix = `${configuration.field('_path').text()}:`;
    return keysOf(configuration.field('_root'), depth)
      .filter((key) => key.slice(0, prefix.length).toUpperCase() === prefix.toUpperCase())
      .map((key) => key.slice(prefix.length));
  }
  const providers = isOf(configuration, 'ConfigurationManager')
    ? configuration.field('_providerManager').field('_refCountedProviders').field('_providers')
    : configuration.field('_providers');
  return itemsIn(providers).flatMap(({ value }) => providerKeys(value, depth));
}

/** Keys ignore case. */
const distinct = (keys: string[]): string[] => [...new Map(keys.map((key) => [key.toUpperCase(), key])).values()];

const sectionCount = (configuration: Value): number =>
  distinct(keysOf(configuration).map((key) => key.replace(/:.*/s, ''))).length;

/** Which provider wins, and what that makes of its data, is left to the indexer. */
function invoke(configuration: Value, name: string, args: Value[], { scope }: View): Value {
  const type = namedPart(configuration.type);
  const method = type?.lineage.map((owner) => findMethod(owner, name, args.length)).find(Boolean);
  const result = method && scope.invoker.invoke(method, configuration, args);
  if (!result) throw unknownLayout(typeName(configuration.type));
  return result;
}

const parts: Form['parts'] = (configuration, path, view): Row[] =>
  distinct(keysOf(configuration))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((key) => {
      const quoted = quoteString(key);
      try {
        if (view.isSpent()) throw outOfTime();
        const value = invoke(configuration, 'get_Item', [view.scope.overlay.string(key)], view);
        return storedRow(`[${quoted}]`, value, path?.index(quoted), true);
      } catch (error) {
        return failedRow(`[${quoted}]`, error);
      }
    });

const root: Form = { text: (value) => `Sections = ${sectionCount(value)}`, parts };

const section: Form = {
  text(value, writer) {
    const count = sectionCount(value);
    const own = invoke(value, 'get_Value', [], writer);
    const details = [count > 0 && `Sections = ${count}`, !own.isNull && `Value = ${writer.inner(own)}`];
    return [`Path = ${value.field('_path').text()}`, ...details].filter(Boolean).join(', ');
  },
  parts,
};

export const configurationForms: Forms = {
  [`${namespace}.ConfigurationManager`]: root,
  [`${namespace}.ConfigurationRoot`]: root,
  [`${namespace}.ConfigurationSection`]: section,
};
