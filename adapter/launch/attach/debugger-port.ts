import { existsSync } from 'node:fs';
import path from 'node:path';
import * as system from '../../cordebug/linux/processes';
import { parseEnvironment, temporaryFolderOf, type Environment } from '../environment';

/** How a process stands towards a debugger. The runtime's library would answer most of these with a time-out. */
export interface DebuggerPort {
  /**
   * - `open`: its runtime waits for a debugger.
   * - `taken`: it has one.
   * - `suspended`: it waits for a diagnostics tool, and has not come as far as its debugger.
   * - `absent`: it has no pipes for a debugger, whether or not it has a runtime.
   * - `forbidden`: this user may not look.
   */
  state: 'open' | 'taken' | 'suspended' | 'absent' | 'forbidden';
  temporaryFolder: string;
  env: Environment;
}

export function debuggerPortOf(target: system.SystemProcess): DebuggerPort {
  const { pid } = target;
  const block = system.environmentBlockOf(pid);
  const env = parseEnvironment(block ?? '');
  const ownFolder = temporaryFolderOf(env, system.workingFolderOf(pid));
  const port = (state: DebuggerPort['state'], temporaryFolder = ownFolder): DebuggerPort => ({
    state,
    temporaryFolder,
    env,
  });
  if (block === undefined) return port('forbidden');

  const { pipeIn, socket } = system.runtimeFilesOf(target);
  const folderWith = (name: string): string | undefined =>
    [ownFolder, system.seenFrom(pid, ownFolder)].find((folder) => existsSync(path.join(folder, name)));

  const pipeFolder = folderWith(pipeIn);
  // Opening a pipe blocks until its other end is opened, so a runtime has this one open only while it has a debugger.
  // It never closes the pipes of earlier ones, but those are listed with "(deleted)" behind them.
  if (pipeFolder)
    return port(system.openFilesOf(pid).some((file) => file.endsWith(pipeIn)) ? 'taken' : 'open', pipeFolder);
  const socketFolder = env.DOTNET_DefaultDiagnosticPortSuspend === '1' ? folderWith(socket) : undefined;
  return socketFolder ? port('suspended', socketFolder) : port('absent');
}
