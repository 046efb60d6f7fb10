import { type Assumption, knownVersions } from '../assumption';

/**
 * Instance or static fields by name, each with its type as C# spells it without namespaces and enclosing types:
 * `Entry<TKey, TValue>[]`. Where versions differ and any of several types will do, they are joined by ` | `.
 */
export type Fields = Readonly<Record<string, string>>;

/** The fields of some related types of the class library, as far as Sharpstep reads or writes them. */
export interface ManagedLayout extends Assumption {
  /** By their names in metadata. An assembly is checked only for the types that it defines. */
  types: Readonly<Record<string, Fields>>;
  /** The types have these instance fields, in this order, and no others. */
  isExact?: boolean;
}

type Declaration = Omit<ManagedLayout, 'versions' | 'check'> & { versions?: readonly number[] };

/** For every known version, unless it names its own. */
export const layout = (declared: Declaration): ManagedLayout => ({
  versions: knownVersions,
  check: 'The names and types of the fields are compared with the metadata of the assembly that defines them.',
  ...declared,
});
