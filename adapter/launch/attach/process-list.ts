import path from 'node:path';
import * as errors from '../../errors/attach';
import { platform } from '../../platform';
import type { SystemProcess } from '../../platform/processes';
import type { AttachConfiguration } from '../configuration/keys';
import { isDotnetHost } from '../program';
import { isNearby, sharingAddressOf } from './shared-programs';

const { processes, runtimes } = platform;

/** An entry in the answer to `sharpstep/processes`. */
export interface ListedProcess {
  pid: number;
  name: string;
  commandLine: string;
  /** Sharpstep is debugging it, and an attach joins that session. */
  isShared?: true;
}

/** The SDK's own, which builds and editors leave running. A plain `dotnet` is one of its commands, such as `watch`. */
const tools =
  /^(dotnet(-.+)?|MSBuild|VBCSCompiler|csc|vbc|fsc|rzc|rzls|vstest\.console|OmniSharp|fsautocomplete|csharp-ls|Sharpstep\.Roslyn|Microsoft\.(CodeAnalysis|VisualStudio)\..+)$/i;

function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** The programs that lie in one of the folders come first, and the SDK's tools last, whatever their arguments name. */
export function rankOf(found: SystemProcess, folders: readonly string[]): number {
  const program = programOf(found);
  if (tools.test(nameOf(found))) return 2;
  // A shell leaves its working folder in this variable.
  const base = path.isAbsolute(program) ? program : processes.environmentOf(found.pid)?.get('PWD');
  return base !== undefined && folders.some((folder) => isWithin(folder, path.resolve(base, program))) ? 0 : 1;
}

/** The .NET processes that can be attached to now, by rank and then the newest first. */
export function attachableProcesses(folders: readonly string[] = [], nearbyShared = false): ListedProcess[] {
  return processes
    .all()
    .flatMap((found) => {
      const port = runtimes.debuggerPortOf(found);
      const isShared = sharingAddressOf(found, port) !== undefined;
      const isListed = nearbyShared
        ? isShared && isNearby(port)
        : isShared || ['open', 'awaitingResume'].includes(port.state);
      return isListed ? { found, isShared, rank: rankOf(found, folders) } : [];
    })
    .sort((a, b) => a.rank - b.rank || Number(b.found.startTime) - Number(a.found.startTime))
    .map(({ found, isShared }) => ({ ...listed(found), ...(isShared && { isShared }) }));
}

/** The process that a configuration names. */
export function chooseProcess({ processId, processName }: AttachConfiguration): SystemProcess {
  if (processId !== undefined && processId !== '') return processWithId(processId);
  if (processName) return processNamed(processName);
  throw errors.nothingToAttachTo();
}

const commandOf = (executable: string): string => path.basename(executable).replace(/\.exe$/i, '');

const programOf = ({ argv: [executable = '', ...args] }: SystemProcess): string =>
  (isDotnetHost(executable) ? args.find((arg) => /\.dll$/i.test(arg)) : undefined) ?? executable;

/** `dotnet Shop.dll` is Shop. */
export const nameOf = (found: SystemProcess): string => path.basename(programOf(found)).replace(/\.(dll|exe)$/i, '');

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
