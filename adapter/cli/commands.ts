import { Command, InvalidArgumentError, Option } from 'commander';
import { description, version } from '../../package.json';
import { asFailure } from '../errors/failure';
import type { BridgeOptions } from '../mcp/serve';
import { doctor } from './doctor/doctor';
import { type DumpOptions, summarizeDump } from './dump/dump';
import { addSymbolFlags } from './symbol-flags';
import { surveyPackages } from './symbols/survey';
import { trace, type TraceOptions } from './trace/trace';

/** How a command reaches the debug adapter: it starts `script` as a child, or serves DAP in this process. */
export interface Adapter {
  script: string;
  serveDap: () => void;
}

const traceExamples = `
Examples:
  sharpstep trace . --at Program.cs:12
  sharpstep trace Shop.csproj --at Cart.cs:40 --print total --print 'order.Lines[0]' --stack
  sharpstep trace test/Shop.Tests --test CartTests --at Cart.cs:40
  sharpstep trace test/Shop.Tests --test CartTests --calls --include Cart
  sharpstep trace bin/Debug/net10.0/Shop.dll --at Cart.cs:40 --json -- --port 8080`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

export async function runCommand(args: string[], adapter: Adapter): Promise<void> {
  const sharpstep = new Command('sharpstep')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help to see the usage.');

  const dap = sharpstep
    .command('dap')
    .description('serve the Debug Adapter Protocol on standard input and output')
    .action(() => adapter.serveDap());

  const mcp = sharpstep
    .command('mcp')
    .description('serve the Model Context Protocol on standard input and output')
    .option('--show-secrets', 'do not mask credentials in what the agent is shown')
    .option('--call-limit <seconds>', 'answer that a slow build goes on after this long', positiveNumber, 50)
    .action(async (options: BridgeOptions) => (await import('../mcp/serve')).serveMcp(adapter.script, options));

  sharpstep
    .command('lsp')
    .description('serve the Language Server Protocol on standard input and output: lenses, inline values and tests')
    // Clients pass these two by convention, and the server's library reads the second itself.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .action(async () => (await import('../lsp/serve')).serveLsp());

  const tracing: Command = sharpstep
    .command('trace')
    .description('run a program, and print its values each time it reaches a line, or the tree of its calls')
    .usage('<program-or-project> (--at <file:line> | --calls) [options] [-- args...]')
    .argument('<program-or-project>', 'a dll or an app host; or a project, its folder or a .cs file, to build first')
    .argument('[args...]', "the program's arguments")
    .option('--at <file:line>', 'where to look; may be repeated', collect)
    .option('--calls', 'at the end, print the calls in your code with their values, and the lines that ran')
    .option('--include <name>', 'with --calls: only this file, folder, type or method; may be repeated', collect)
    .option('--max-calls <count>', 'with --calls: how often each method is watched (default: 500)', positiveNumber)
    .option('--print <expression>', 'what to print in place of the locals; may be repeated', collect)
    .option('--test [filter]', "run the project's tests, or those that fit a filter of `dotnet test`")
    .option('--children', 'trace the .NET processes that the program starts too')
    .option('--stack', 'print the call stack too')
    .option('--json', "print one JSON object a line, and send the program's output to standard error")
    .addHelpText('after', traceExamples)
    .action(async (target: string, programArgs: string[], options: TraceOptions) => {
      if (!options.at && !options.calls) tracing.error("error: option '--at <file:line>' not specified, nor '--calls'");
      process.exitCode = await trace(adapter.script, target, programArgs, options);
    });

  const dump = sharpstep
    .command('dump')
    .description('print the exception, deadlocks, suspended calls and largest types in a dump')
    .argument('<file>', 'a dump from createdump, dotnet-dump or DOTNET_DbgEnableMiniDump')
    .option('--search-path <folder>', "where the program's assemblies and PDBs are; may be repeated", collect)
    .option('--source-map <built=local>', 'where a folder of the sources is now; may be repeated', collect)
    .option('--json', 'print one JSON object')
    .action(async (file: string, options: DumpOptions) => {
      process.exitCode = await summarizeDump(adapter.script, file, options);
    });

  const symbols = sharpstep
    .command('symbols')
    .description("tell what share of a project's packages have symbols and source")
    .argument('[project]', 'a restored project, or a folder of them', '.')
    .action((target: string) => surveyPackages(adapter.script, target));

  sharpstep
    .command('doctor')
    .description('check the SDK, the runtimes and the native parts, and debug a small program')
    .action(async () => {
      process.exitCode = await doctor(adapter.script);
    });

  [dap, mcp, tracing, dump, symbols].forEach(addSymbolFlags);

  try {
    await sharpstep.parseAsync(args, { from: 'user' });
  } catch (error) {
    console.error(`sharpstep: ${asFailure(error).message}`);
    process.exitCode = 1;
  }
}
