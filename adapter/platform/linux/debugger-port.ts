// On Linux a runtime talks to its debugger through two named pipes in its temporary folder.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { SystemProcess } from '../processes';
import type { DebuggerPort } from '../runtimes';
import { paths } from './paths';
import { environmentOf, openFilesOf, seenFrom, workingFolderOf } from './procfs';

/** The names of the files that a runtime makes in that folder. */
export function runtimeFilesOf({ pid, startTime }: SystemProcess): Record<'pipeIn' | 'pipeOut' | 'socket', string> {
  const key = `${pid}-${startTime}`;
  return {
    pipeIn: `clr-debug-pipe-${key}-in`,
    pipeOut: `clr-debug-pipe-${key}-out`,
    socket: `dotnet-diagnostic-${key}-socket`,
  };
}

/** The name of the socket in that folder over which clients join the program's adapter. */
export const sharingSocketOf = ({ pid, startTime }: SystemProcess): string => `sharpstep-${pid}-${startTime}-socket`;

export function removeLeftovers(target: SystemProcess, temporaryFolder: string): void {
  for (const file of [...Object.values(runtimeFilesOf(target)), sharingSocketOf(target)])
    rmSync(path.join(temporaryFolder, file), { force: true });
}

export function debuggerPortOf(target: SystemProcess): DebuggerPort {
  const { pid } = target;
  const variables = environmentOf(pid);
  const env = Object.fromEntries(variables ?? []);
  const { pipeIn, socket } = runtimeFilesOf(target);
  const ownFolder = paths.temporaryFolderOf(env, workingFolderOf(pid));
  const port = (state: DebuggerPort['state'], temporaryFolder = ownFolder): DebuggerPort => ({
    state,
    temporaryFolder,
    diagnosticsAddress: path.join(temporaryFolder, socket),
    env,
  });
  if (!variables) return port('forbidden');

  const folderWith = (name: string): string | undefined =>
    [ownFolder, seenFrom(pid, ownFolder)].find((folder) => existsSync(path.join(folder, name)));

  const pipeFolder = folderWith(pipeIn);
  // Opening a pipe blocks until its other end is opened, so a runtime has this one open only while it has a debugger.
  // Those of earlier ones may still be open too, but are listed with "(deleted)" behind them.
  if (pipeFolder) return port(openFilesOf(pid).some((file) => file.endsWith(pipeIn)) ? 'taken' : 'open', pipeFolder);
  const socketFolder = env.DOTNET_DefaultDiagnosticPortSuspend === '1' ? folderWith(socket) : undefined;
  return socketFolder ? port('awaitingResume', socketFolder) : port('absent');
}
