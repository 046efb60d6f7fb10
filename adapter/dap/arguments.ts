import { badArgument } from '../errors/protocol';

export function listOf<T>(name: string, value: T[] | undefined | null): T[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw badArgument(name, 'a list');
  return value;
}

export function textOf(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'string' && typeof value !== 'number') throw badArgument(name, 'a string');
  return String(value);
}

/** 0 if it is left out. */
export function integerOf(name: string, value: unknown): number {
  const integer = value ?? 0;
  if (typeof integer !== 'number' || !Number.isSafeInteger(integer)) throw badArgument(name, 'a whole number');
  return integer;
}
