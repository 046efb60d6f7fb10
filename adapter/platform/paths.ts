export type Variables = Readonly<Record<string, string | null | undefined>>;

/** Where the system and .NET keep things. */
export interface Paths {
  /** The same for all spellings of one file's or one environment variable's name. */
  foldCase(name: string): string;
  /** Whether to open this path can make the system connect to another computer. Absent where no path can. */
  isRemote?(file: string): boolean;
  /** The file names that a command may stand for, the likeliest first. */
  executableNames(command: string): string[];
  /** Where a `dotnet` command may be, the likeliest first, going by each of these environments in turn. */
  dotnetCommands(...environments: Variables[]): string[];
  /** The environment variable that tells an app host of this processor where .NET is installed. */
  readonly dotnetRootVariable: string;
  /** Where a runtime with this environment makes its debugger pipes and its diagnostics socket. Empty if it needs none. */
  temporaryFolderOf(env: Variables, cwd: string): string;
}

/** The last that has this name counts, as the later of two merged environments does. */
export function variableIn(variables: Variables, name: string, paths: Paths): string | null | undefined {
  return Object.entries(variables).findLast(([each]) => paths.foldCase(each) === paths.foldCase(name))?.[1];
}
