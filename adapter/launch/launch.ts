import path from 'node:path';
import { nothingToLaunch } from '../errors/configuration';
import { workingFolderMissing } from '../errors/launch';
import { splitCommandLine } from './command-line';
import type { LaunchConfiguration } from './configuration/keys';
import type { Debuggee } from './debuggee';
import { isFolder } from './files';
import type { LaunchContext } from './launch-context';
import { commandFor, locateProgram } from './program';
import { startProcess } from './start-process';

/** Starts what a launch configuration describes. */
export async function launch(configuration: LaunchConfiguration, context: LaunchContext): Promise<Debuggee> {
  const { args, env, noDebug } = configuration;
  if (!configuration.program) throw nothingToLaunch();
  const program = locateProgram(configuration.program, configuration.cwd, env);
  const cwd = path.resolve(configuration.cwd || path.dirname(program));
  if (!isFolder(cwd)) throw workingFolderMissing(cwd);
  const argv = [
    ...commandFor(program, env, !noDebug),
    ...(typeof args === 'string' ? splitCommandLine(args, '"args"') : args),
  ];
  return startProcess({ program, argv, cwd, env }, configuration, context);
}
