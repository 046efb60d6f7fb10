// A program that Sharpstep is debugging can be joined, through the adapter that has it.
import { platform } from '../../platform';
import { variableIn, type Variables } from '../../platform/paths';
import type { SystemProcess } from '../../platform/processes';
import type { DebuggerPort } from '../../platform/runtimes';

const { paths, sharing } = platform;

/** Where the program's adapter takes more clients, if it does. */
export function sharingAddressOf(program: SystemProcess, port: DebuggerPort): string | undefined {
  const address = port.state === 'taken' ? sharing.addressOf(program, port.temporaryFolder) : undefined;
  return address !== undefined && sharing.exists(address) ? address : undefined;
}

const temporaryFolderOf = (env: Variables): string =>
  paths.foldCase(paths.temporaryFolderOf(env, '/') || (variableIn(env, 'TEMP', paths) ?? ''));

/** A sandbox or a run of tests has a temporary folder of its own, and no interest in what is debugged outside it. */
export const isNearby = ({ env }: DebuggerPort): boolean => temporaryFolderOf(env) === temporaryFolderOf(process.env);
