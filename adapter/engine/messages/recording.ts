export interface RecordingOptions {
  /** Files, folders, assemblies, namespaces, types or methods. By default, all the user's code. */
  include?: string[];
  /** How many calls of one method are recorded, in each test. */
  maxCalls?: number;
}

export interface NamedValue {
  name: string;
  value: string;
}

export interface RecordedCall {
  /** Calls are listed each before those that it made, which are one deeper. */
  depth: number;
  method: string;
  arguments: NamedValue[];
  /** Its name is that of the method. */
  result?: NamedValue;
  /** The first items of an iterator, all of whose runs are one call. */
  yielded?: NamedValue;
  /** `ref` and `out` arguments, and `this`, as the call left them. */
  changed?: NamedValue[];
  threw?: string;
  caught?: string[];
  /** It was still running at the end, or its method had ceased to be watched. */
  unfinished?: 'running' | 'unwatched';
  /** How many times in a row the very same happened, if more than once. */
  times?: number;
  test?: 'passed' | 'failed' | 'unfinished';
}

/** Lines of one method, which the same numbers of tests have run. */
export interface SuspectLines {
  method: string;
  path: string;
  /** A statement has its column too, if passing tests have run another on its line. */
  lines: string[];
  failing: number;
  passing: number;
}

export interface Recording {
  calls: RecordedCall[];
  /** Before repeats were folded. */
  callCount: number;
  /** Every statement that starts within a range has run. */
  files: { path: string; ranges: [number, number][] }[];
  /** With both failing and passing tests: what only failing ones ran, that of the most tests first. */
  onlyFailing: SuspectLines[];
  /** If none of those explains every failure: what the most failing tests ran, and the fewest passing ones. */
  mostlyFailing: SuspectLines[];
  /** Sentences on what was not recorded. */
  leftOut: string[];
}
