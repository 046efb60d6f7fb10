import path from 'node:path';
import * as errors from '../../errors/attach';
import { platform } from '../../platform';
import type { SystemProcess } from '../../platform/processes';
import type { AttachConfiguration } from '../configuration/keys';
import { isDotnetHost } from '../program';

const { processes, runtimes } = platform;

/** An entry in the answer to `sharpstep/processes`. */
export interface ListedProcess {
  pid: number;
  name: string;
  commandLine: string;
}

/** The .NET processes that can be attached to now, the newest first. */
export function attachableProcesses(): ListedProcess[] {
  return processes
    .all()
    .filter((found) => ['open', 'awaitingResume'].includes(runtimes.debuggerPortOf(found).state))
    .sort((a, b) => Number(b.startTime) - Number(a.startTime))
    .map(listed);
}

/** The process that a configuration names. */
export function chooseProcess({ processId, processName }: AttachConfiguration): SystemProcess {
  if (processId !== undefined && processId !== '') return processWithId(processId);
  if (processName) return processNamed(processName);
  throw errors.nothingToAttachTo();
}

const commandOf = (executable: string): string => path.basename(executable).replace(/\.exe$/i, '');

/** `dotnet Shop.dll` is Shop. */
export function nameOf({ argv: [executable = '', ...args] }: SystemProcess): string {
  const assembly = isDotnetHost(executable) ? args.find((arg) => /\.dll$/i.test(arg)) : undefined;
  return assembly ? path.parse(assembly).name : commandOf(executable);
}

function processWithId(id: number | string): SystemProcess {
  if (!/^\s*[1-9]\d*\s*$/.test(String(id))) throw errors.malformedProcessId(id);
  const found = processes.find(Number(id));
  if (!found) throw errors.noSuchProcess(Number(id));
  return found;
}

function processNamed(name: string): SystemProcess {
  const wanted = name.replace(/\.(dll|exe)$/i, '').toLowerCase();
  const named = processes
    .all()
    .filter((found) =>
      [nameOf(found), commandOf(found.argv[0] ?? '')].some((candidate) => candidate.toLowerCase() === wanted),
    );
  // Prefer a process that can be attached to. If there is none, take the other match, so that the error says what it is.
  const withRuntime = named.filter(
    (found) => !['absent', 'forbidden', 'unsupported'].includes(runtimes.debuggerPortOf(found).state),
  );
  const [only, ...others] = withRuntime.length > 0 ? withRuntime : named;
  if (!only) throw errors.noProcessNamed(name);
  if (others.length > 0) throw errors.severalProcesses(name, [only, ...others].map(listed));
  return only;
}

function listed(found: SystemProcess): ListedProcess {
  const words = found.argv.map((arg) => (/^$|[\s"]/.test(arg) ? `"${arg.replaceAll('"', '\\"')}"` : arg));
  return { pid: found.pid, name: nameOf(found), commandLine: words.join(' ') };
}
