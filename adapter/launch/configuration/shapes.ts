/** Valibot schemas for launch keys. Each message completes the sentence "It must be …". */
import * as v from 'valibot';

type Shape<T = unknown> = v.GenericSchema<unknown, T> & { readonly message: string };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Lua has one kind of table, so Neovim sends an empty object as [] and may send an empty list as {}.
const isEmptyTable = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;

export const table = v.custom<Record<string, unknown>, string>(
  (value) => isObject(value) || isEmptyTable(value),
  'an object',
);

export const listOf = <T>(item: v.GenericSchema<unknown, T>, message: string): Shape<T[]> =>
  v.pipe(
    v.custom<object, string>((value) => Array.isArray(value) || isEmptyTable(value), message),
    v.transform((items): unknown[] => Object.values(items)),
    v.array(item),
  );

// No path, argument or variable can hold a NUL.
export const text = v.pipe(v.string('a string'), v.excludes('\0', 'a string'));
export const flag = v.boolean('true or false');
export const nothing = v.null('null');
export const positiveNumber = v.pipe(v.number('a number above 0'), v.gtValue(0, 'a number above 0'));
export const textList = listOf(text, 'a list of strings');

export const oneOf = <const T extends string>(...choices: T[]): Shape<T> =>
  v.picklist(choices, `one of ${choices.map((choice) => `"${choice}"`).join(', ')}`);

export const either = <A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> =>
  v.union([first, second], `${first.message} or ${second.message}`);

export const mapOf = <T>(entry: Shape<T>): Shape<Record<string, T>> => v.pipe(table, v.record(v.string(), entry));

export type Keys = Record<string, v.GenericSchema>;
export type Values<K extends Keys> = { readonly [Name in keyof K]: v.InferOutput<K[Name]> };

export const record = <K extends Keys>(keys: K): Shape<Values<K>> =>
  v.pipe(table, v.object(keys) as v.GenericSchema<Record<string, unknown>, Values<K>>);

/** A key that may be left out. `null` counts as left out, unless the shape gives it a meaning. */
export function key<T>(shape: Shape<T>, description: string): v.GenericSchema<unknown, T | undefined>;
export function key<T>(shape: Shape<T>, description: string, fallback: NoInfer<T>): v.GenericSchema<unknown, T>;
export function key(shape: Shape, description: string, fallback?: unknown): v.GenericSchema {
  const described = v.pipe(shape, v.description(description));
  // With a default, even an undefined one, the result has every key. That is how an unknown key is told.
  return v.is(shape, null) ? v.optional(described, () => fallback) : v.nullish(described, () => fallback);
}

/** A key that groups others, whose defaults hold when the whole group is left out. */
export const section = <K extends Keys>(description: string, keys: K): v.GenericSchema<unknown, Values<K>> =>
  v.nullish(v.pipe(record(keys), v.description(description)), {});
