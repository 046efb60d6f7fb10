import type { AdapterCommand } from '../../adapter/client/dap-client';
import { noPipeProgram } from '../../adapter/errors/extension';
import { splitCommandLine } from '../../adapter/launch/command-line';
import type { DebuggingConfiguration } from '../../adapter/launch/configuration/keys';

const placeholder = '${debuggerCommand}';

/** The command that starts the adapter behind `ssh`, `docker exec` or the like. */
export function pipeCommand(pipe: NonNullable<DebuggingConfiguration['pipeTransport']>): AdapterCommand {
  const { pipeProgram: command, pipeArgs = [], quoteArgs } = pipe;
  if (!command) throw noPipeProgram();
  const split = (text: string): string[] => splitCommandLine(text, '"pipeArgs"');
  const given = typeof pipeArgs === 'string' ? split(pipeArgs) : quoteArgs ? pipeArgs : pipeArgs.flatMap(split);
  const args = given.some((arg) => arg.includes(placeholder)) ? given : [...given, placeholder];

  const debuggerPath = pipe.debuggerPath || 'sharpstep';
  const commandLine = `${/\s/.test(debuggerPath) ? `"${debuggerPath}"` : debuggerPath} dap`;
  return {
    command,
    args: args.flatMap((arg, index) => {
      // A shell wants its command as one argument, `docker exec` wants it as words, and `ssh` takes either.
      const isForShell = /^-[a-z]*c$/.test(args[index - 1] ?? '');
      return arg === placeholder && !isForShell
        ? [debuggerPath, 'dap']
        : arg.replaceAll(placeholder, () => commandLine);
    }),
  };
}
