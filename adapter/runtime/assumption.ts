/** The major versions of .NET that the assumptions have been tried on, oldest first. */
export const knownVersions: readonly number[] = [8, 9, 10, 11];

/** The known versions from `first` on. */
export const since = (first: number): number[] => knownVersions.filter((version) => version >= first);

/** Something private to a runtime that Sharpstep relies on: a layout, a protocol, or a fault that it works round. */
export interface Assumption {
  /** What is assumed, as a noun phrase. */
  what: string;
  /** The versions on which it is known to hold. For a workaround, those that have the fault. */
  versions: readonly number[];
  /** How it checks itself in the running program. Only one that does is tried on a runtime newer than any known. */
  check?: string;
  /** What happens where it is not in force, as a sentence. */
  without: string;
}
