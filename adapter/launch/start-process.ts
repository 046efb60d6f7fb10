import path from 'node:path';
import { endedBeforeRuntime, runtimeNeverStarted, temporaryFolderUnusable, wrapperEnded } from '../errors/launch';
import { platform } from '../platform';
import type { LaunchConfiguration } from './configuration/keys';
import { within } from './deferred';
import { describeEnding, type Ending } from './ending';
import {
  changeEnvironment,
  debuggableEnvironment,
  type EnvironmentChanges,
  mergeVariables,
  variable,
} from './environment';
import { isWritableFolder } from './files';
import type { LaunchContext } from './launch-context';
import type { Launcher } from './launcher/launcher';
import { launcherInTerminal } from './launcher/terminal';
import type { ProcessToDebug } from './process-to-debug';

/** A fully resolved command, with its folder and environment. */
export interface Invocation {
  program: string;
  argv: string[];
  cwd: string;
  env: EnvironmentChanges;
  /** The executable is not .NET, and starts the program. */
  isWrapper?: boolean;
}

const runtimeStartSeconds = 30;
const keptErrorLength = 4000;

/** Starts the program. Unless it runs without debugging, this resolves when its runtime waits at the start-up handshake. */
export async function startProcess(
  { program, argv, cwd, env: changes, isWrapper = false }: Invocation,
  { noDebug, terminateChildProcesses }: LaunchConfiguration,
  context: LaunchContext,
): Promise<ProcessToDebug<Ending>> {
  const { launchers, openTerminal, childVariables } = context;
  const launcher = openTerminal
    ? await launcherInTerminal(launchers, (command) =>
        openTerminal({ argv: command, cwd, title: path.parse(program).name }),
      )
    : launchers.spawn();
  const inherited = mergeVariables(process.env, openTerminal && (await launcher.terminalEnvironment));
  const env = (noDebug ? changeEnvironment : debuggableEnvironment)(inherited, changes);
  const temporaryFolder = platform.paths.temporaryFolderOf(env, cwd);
  if (!noDebug && temporaryFolder && !isWritableFolder(temporaryFolder)) throw temporaryFolderUnusable(temporaryFolder);

  const settings = noDebug ? undefined : platform.runtimes.startupSettings;
  const lent = Object.entries(settings?.variables ?? {}).filter(([name]) => variable(env, name) === undefined);

  let hostErrors = '';
  const command = {
    argv,
    cwd,
    env: { ...env, ...Object.fromEntries(lent), ...childVariables?.(env) },
    holdRuntime: !noDebug,
    endDescendants: terminateChildProcesses || isWrapper,
  };
  const pid = await launcher.launch(command, (stream, text) => {
    if (stream === 'stderr' && hostErrors.length < keptErrorLength) hostErrors += text;
    context.programOutput(stream, text);
  });

  const ending = noDebug ? undefined : await runtimeOrEnding(launcher, program);
  if (ending && isWrapper) throw wrapperEnded(program, describeEnding(ending));
  if (ending) throw endedBeforeRuntime(program, describeEnding(ending), hostErrors.slice(0, keptErrorLength));
  // Children that are debugged need the same settings.
  if (!childVariables) for (const [name] of lent) settings?.takeBack(pid, name);
  else if (!command.endDescendants) launcher.stay();

  return {
    name: program,
    pid,
    temporaryFolder,
    attached: false,
    ended: launcher.ended,
    write: openTerminal ? undefined : (input) => launcher.write(input),
    go: () => launcher.go(),
    flush: () => (openTerminal ? Promise.resolve() : launcher.flush()),
    outputGauge: openTerminal ? 'none' : launcher.gauge,
    askToEnd: () => launcher.askToEnd(),
    kill: () => launcher.kill(),
    release: () => launchers.release(launcher),
  };
}

/** Waits for the runtime's start-up handshake. If the process ends instead, gives how it ended. */
export function runtimeOrEnding(launcher: Launcher, program: string): Promise<Ending | void> {
  const first = Promise.race([launcher.runtimeReady, launcher.ended]);
  return within(runtimeStartSeconds, first, () => runtimeNeverStarted(program, runtimeStartSeconds));
}
