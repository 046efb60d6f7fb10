export type Variables = Readonly<Record<string, string | null | undefined>>;

/** Where the system and .NET keep things. */
export interface Paths {
  /** Where a `dotnet` command may be, the likeliest first, going by each of these environments in turn. */
  dotnetCommands(...environments: Variables[]): string[];
  /** The environment variable that tells an app host of this processor where .NET is installed. */
  readonly dotnetRootVariable: string;
  /** Where a runtime with this environment makes its debugger pipes and its diagnostics socket. */
  temporaryFolderOf(env: Variables, cwd: string): string;
}
