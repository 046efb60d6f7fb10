export { afterTest } from './cleanup';
export { debug, debugOnce, type DebugOptions, start } from './debug';
export { runtimeDirectory, runtimeEnvironment, runtimeMajor } from './dotnet';
export { compile, type CompileOptions, type Fixture } from './fixtures';
export { repositoryRoot, sharpstepScript, temporaryDirectory } from './paths';
export { eventually, isRunning } from './processes';
export { type BreakpointSpec, Program } from './program';
export { Session } from './session';
