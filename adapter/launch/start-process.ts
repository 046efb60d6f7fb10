import { endedBeforeRuntime, runtimeNeverStarted, temporaryFolderUnusable } from '../errors/launch';
import type { LaunchConfiguration } from './configuration/keys';
import type { Debuggee } from './debuggee';
import { within } from './deferred';
import { describeEnding } from './ending';
import { changeEnvironment, debuggableEnvironment, temporaryFolderOf, type EnvironmentChanges } from './environment';
import { isWritableFolder } from './files';
import type { LaunchContext } from './launch-context';

/** A program with everything about it decided. */
export interface Invocation {
  program: string;
  argv: string[];
  cwd: string;
  env: EnvironmentChanges;
}

const runtimeStartSeconds = 30;
const keptErrorLength = 4000;

/** Starts the program. Unless it runs without debugging, this resolves when its runtime is up and held. */
export async function startProcess(
  { program, argv, cwd, env: changes }: Invocation,
  { noDebug, terminateChildProcesses }: LaunchConfiguration,
  context: LaunchContext,
): Promise<Debuggee> {
  const launcher = context.launchers.spawn();
  const env = (noDebug ? changeEnvironment : debuggableEnvironment)(process.env, changes);
  const temporaryFolder = temporaryFolderOf(env, cwd);
  if (!noDebug && !isWritableFolder(temporaryFolder)) throw temporaryFolderUnusable(temporaryFolder);

  let hostErrors = '';
  const command = { argv, cwd, env, holdRuntime: !noDebug, endDescendants: terminateChildProcesses };
  const pid = await launcher.launch(command, (stream, text) => {
    if (stream === 'stderr' && hostErrors.length < keptErrorLength) hostErrors += text;
    context.programOutput(stream, text);
  });

  if (!noDebug) {
    const startedOrEnded = Promise.race([launcher.runtimeReady, launcher.ended]);
    const ending = await within(runtimeStartSeconds, startedOrEnded, () =>
      runtimeNeverStarted(program, runtimeStartSeconds),
    );
    if (ending) throw endedBeforeRuntime(program, describeEnding(ending), hostErrors.slice(0, keptErrorLength));
  }

  return {
    name: program,
    pid,
    temporaryFolder,
    attached: false,
    ended: launcher.ended,
    write: (input) => launcher.write(input),
    go: () => launcher.go(),
    flush: () => launcher.flush(),
    kill: () => launcher.kill(),
    release: () => context.launchers.release(launcher),
  };
}
