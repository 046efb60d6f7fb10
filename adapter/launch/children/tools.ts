import path from 'node:path';
import type { SystemProcess } from '../../platform/processes';
import { isDotnetHost } from '../program';

/**
 * - `command`: one of the SDK's commands, such as `dotnet run`, which may yet start the user's program.
 * - `tool`: any other part of the SDK or of Sharpstep. Some stay as servers.
 */
export type Role = 'program' | 'command' | 'tool';

/** Each takes a value. */
const hostOption =
  /^--(depsfile|runtimeconfig|additionalprobingpath|additional-deps|fx-version|roll-forward(-on-no-candidate-fx)?)$/;
const inSdk = /[\\/]sdk[\\/]\d+\.\d+\.\d{3}(-[^\\/]+)?[\\/]/;
/** Those that can come from a package too. */
const toolNames =
  /^(MSBuild|VBCSCompiler|csc|vbc|fsc|rzc|illink|ilc|crossgen2|vstest\.console|datacollector|Sharpstep\.(Roslyn|Deltas))$/i;

/** The dll or the executable that a .NET process runs. Nothing for a command of the SDK, whatever its arguments name. */
function programOf({ argv: [executable = '', ...args] }: SystemProcess): string | undefined {
  if (!isDotnetHost(executable)) return executable;
  let index = args[0] === 'exec' ? 1 : 0;
  while (hostOption.test(args[index] ?? '')) index += 2;
  return /\.(dll|exe)$/i.test(args[index] ?? '') ? args[index] : undefined;
}

const nameOf = (program: string): string => path.basename(program).replace(/\.(dll|exe)$/i, '');

export function roleOf(process: SystemProcess): Role {
  const program = programOf(process);
  if (program === undefined) return 'command';
  return inSdk.test(program) || toolNames.test(nameOf(program)) ? 'tool' : 'program';
}

/** As `Worker (4711)`. */
export const labelOf = (child: SystemProcess): string => `${nameOf(programOf(child) ?? 'dotnet')} (${child.pid})`;
