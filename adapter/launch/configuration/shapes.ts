/** The vocabulary in which launch keys are declared. One declaration gives a key's type, its check and its schema. */
import { wrongType } from '../../errors/configuration';

export type JsonSchema = Record<string, unknown>;

export interface Reading {
  /** The key being read, as `logging.moduleLoad` or `args[2]`. */
  readonly path: string;
  unknownKey(path: string, known: string[]): void;
}

export interface Shape<T> {
  /** Completes the sentence "It must be …". */
  readonly wording: string;
  readonly schema: JsonSchema;
  /** The keys inside it, if it is an object with fixed ones. */
  readonly keys?: Keys;
  /** Whether the value is of this kind on the outside; `read` looks inside. */
  fits(value: unknown): boolean;
  read(value: unknown, reading: Reading): T;
}

export interface Key<T> {
  readonly shape: Shape<unknown>;
  readonly description: string;
  readonly fallback?: unknown;
  read(value: unknown, reading: Reading): T;
}

export type Keys = Record<string, Key<unknown>>;
export type Values<K extends Keys> = { readonly [Name in keyof K]: ReturnType<K[Name]['read']> };

function shape<Raw, T = Raw>(
  wording: string,
  schema: JsonSchema,
  fits: (value: unknown) => value is Raw,
  convert: (value: Raw, reading: Reading) => T,
): Shape<T> {
  const read = (value: unknown, reading: Reading): T => {
    if (!fits(value)) throw wrongType(reading.path, wording, value);
    return convert(value, reading);
  };
  return { wording, schema, fits, read };
}

function plain<T>(wording: string, schema: JsonSchema, fits: (value: unknown) => value is T): Shape<T> {
  return shape(wording, schema, fits, (value) => value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Lua has one kind of table, so Neovim sends an empty object as [] and may send an empty list as {}.
const isEmptyTable = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;
const isTable = (value: unknown): value is Record<string, unknown> => isObject(value) || isEmptyTable(value);
const isList = (value: unknown): value is object => Array.isArray(value) || isEmptyTable(value);

const inside = (reading: Reading, name: string): Reading => ({
  ...reading,
  path: reading.path ? `${reading.path}.${name}` : name,
});

export const text = plain(
  'a string',
  { type: 'string' },
  // No path, argument or variable can hold a NUL.
  (value): value is string => typeof value === 'string' && !value.includes('\0'),
);
export const flag = plain('true or false', { type: 'boolean' }, (value) => typeof value === 'boolean');
export const nothing = plain('null', { type: 'null' }, (value) => value === null);
export const positiveNumber = plain(
  'a number above 0',
  { type: 'number', exclusiveMinimum: 0 },
  (value): value is number => typeof value === 'number' && value > 0,
);

export function oneOf<const T extends string>(...choices: T[]): Shape<T> {
  const wording = `one of ${choices.map((choice) => `"${choice}"`).join(', ')}`;
  return plain(wording, { type: 'string', enum: choices }, (value): value is T => choices.includes(value as T));
}

export const textList: Shape<string[]> = shape(
  'a list of strings',
  { type: 'array', items: text.schema },
  isList,
  (items, reading) =>
    Object.values(items).map((item, index) => text.read(item, { ...reading, path: `${reading.path}[${index}]` })),
);

export function mapOf<T>(entry: Shape<T>): Shape<Record<string, T>> {
  return shape('an object', { type: 'object', additionalProperties: entry.schema }, isTable, (table, reading) =>
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, entry.read(value, inside(reading, name))])),
  );
}

export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  return shape(
    `${first.wording} or ${second.wording}`,
    { anyOf: [first.schema, second.schema] },
    (value): value is unknown => first.fits(value) || second.fits(value),
    (value, reading) => (first.fits(value) ? first : second).read(value, reading),
  );
}

export function record<K extends Keys>(keys: K): Shape<Values<K>> {
  const entries = Object.entries(keys);
  const properties = Object.fromEntries(
    entries.map(([name, { shape, description, fallback }]) => [
      name,
      { ...shape.schema, description, ...(fallback === undefined ? {} : { default: fallback }) },
    ]),
  );
  const read = (table: Record<string, unknown>, reading: Reading): Values<K> => {
    for (const name of Object.keys(table)) {
      if (!Object.hasOwn(keys, name)) reading.unknownKey(inside(reading, name).path, Object.keys(keys));
    }
    const values = entries.map(([name, key]) => [name, key.read(table[name], inside(reading, name))]);
    return Object.fromEntries(values) as Values<K>;
  };
  return { ...shape('an object', { type: 'object', properties }, isTable, read), keys };
}

/** A key that may be left out. `null` counts as left out, unless the shape gives it a meaning. */
export function key<T>(shape: Shape<T>, description: string): Key<T | undefined>;
export function key<T>(shape: Shape<T>, description: string, fallback: NoInfer<T>): Key<T>;
export function key<T>(shape: Shape<T>, description: string, fallback?: T): Key<T | undefined> {
  const isAbsent = (value: unknown): boolean => value === undefined || (value === null && !shape.fits(null));
  return {
    shape,
    description,
    fallback,
    read: (value, reading) => (isAbsent(value) ? fallback : shape.read(value, reading)),
  };
}

/** A key that groups others, whose defaults hold when the whole group is left out. */
export function section<K extends Keys>(description: string, keys: K): Key<Values<K>> {
  const shape = record(keys);
  return { shape, description, read: (value, reading) => shape.read(value ?? {}, reading) };
}
