import { isTuple } from '../../../target/types/names';
import type { Value } from '../../value';
import { storedRow } from '../row';
import type { Form, Forms } from './form';

const mostDirect = 7;

/** A tuple of more than seven keeps the rest in a tuple of its own. */
function elementsOf(tuple: Value): Value[] {
  const { type } = tuple;
  const count = type.kind === 'named' ? type.args.length : 0;
  const direct = Array.from({ length: Math.min(count, mostDirect) }, (_, index) => tuple.field(`Item${index + 1}`));
  if (count <= mostDirect) return direct;
  const rest = tuple.field('Rest');
  return [...direct, ...(isTuple(rest.type) ? elementsOf(rest) : [rest])];
}

const valueTuple: Form = {
  text(tuple, writer) {
    const parts = elementsOf(tuple).map((element, index) => {
      const name = tuple.tupleNames?.elements[index];
      return (name ? `${name}: ` : '') + writer.inner(element);
    });
    return `(${parts.join(', ')})`;
  },
  parts: (tuple, path) =>
    elementsOf(tuple).map((element, index) => {
      const name = tuple.tupleNames?.elements[index] ?? `Item${index + 1}`;
      return storedRow(name, element, path?.member(name));
    }),
};

const classTuple = (arity: number): Form => ({
  text(tuple, writer) {
    const names = Array.from({ length: arity }, (_, index) => (index < mostDirect ? `m_Item${index + 1}` : 'm_Rest'));
    return `(${names.map((name) => writer.inner(tuple.field(name))).join(', ')})`;
  },
});

const pair = (key: string, value: string): Form => ({
  text: (entry, writer) => `[${writer.inner(entry.field(key))}, ${writer.inner(entry.field(value))}]`,
  parts: (entry, path) => [
    storedRow('Key', entry.field(key), path?.member('Key'), true),
    storedRow('Value', entry.field(value), path?.member('Value'), true),
  ],
});

const arities = Array.from({ length: mostDirect + 1 }, (_, index) => index + 1);

export const tupleForms: Forms = {
  ...Object.fromEntries(arities.map((arity) => [`System.ValueTuple\`${arity}`, valueTuple])),
  ...Object.fromEntries(arities.map((arity) => [`System.Tuple\`${arity}`, classTuple(arity)])),
  'System.Collections.Generic.KeyValuePair`2': pair('key', 'value'),
  'System.Collections.DictionaryEntry': pair('_key', '_value'),
};
