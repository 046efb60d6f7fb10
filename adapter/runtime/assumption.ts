import type { Statements } from './contracts';

/** The major versions of .NET that the assumptions have been tried on, oldest first. */
export const knownVersions: readonly number[] = [8, 9, 10, 11];

/** The known versions from `first` on. */
export const since = (first: number): number[] => knownVersions.filter((version) => version >= first);

/** Keyed by the first version that each value is for. */
export type ByVersion<T> = { readonly 8: T } & Readonly<Record<number, T>>;

/** Something private to a runtime that Sharpstep relies on: a layout, a protocol, or a fault that it works round. */
export interface Assumption {
  /** The layout as a noun phrase, or the fault as a clause. */
  what: string;
  /** The versions on which it is known to hold. For a workaround, those that have the fault. */
  versions: readonly number[];
  /** How it checks itself in the running program. Only one that does is tried on a runtime newer than any known. */
  check?: string;
  /** What the runtime's description of itself must say. The profile checks this. */
  stated?: Statements;
  /** What happens where it is not in force, as a sentence. */
  without: string;
}
