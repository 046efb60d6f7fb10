// What the other clients' consoles say of a request. Mere looking is not told.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import path from 'node:path';

type Trigger = Partial<Dap.SourceBreakpoint & Dap.FunctionBreakpoint>;

interface Arguments extends Partial<Dap.EvaluateArguments & Dap.SetVariableArguments & Dap.DisconnectArguments> {
  breakpoints?: Trigger[];
  text?: string;
}

const longestLine = 500;

const triggerText = ({ name, line, condition, logMessage }: Trigger): string =>
  [name ?? `line ${line}`, condition && `when ${condition}`, logMessage && `to log "${logMessage}"`]
    .filter(Boolean)
    .join(' ');

const breakpointsText = (where: string, { breakpoints = [] }: Arguments): string | false =>
  breakpoints.length > 0 && `has breakpoints ${where}: ${breakpoints.map(triggerText).join('; ')}`;

const deeds: Record<string, string | ((args: Arguments) => string | false | undefined)> = {
  continue: 'lets the program run on.',
  next: 'steps over.',
  stepIn: 'steps in.',
  stepOut: 'steps out.',
  pause: 'pauses the program.',
  goto: 'sets the next statement.',
  terminate: 'ends the program.',
  disconnect: ({ terminateDebuggee }) => terminateDebuggee && 'ends the program.',
  evaluate: ({ context, expression }) => context === 'repl' && `runs: ${expression}`,
  setVariable: ({ name, value }) => `sets: ${name} = ${value}`,
  setExpression: ({ expression, value }) => `sets: ${expression} = ${value}`,
  setBreakpoints: (args) => breakpointsText(`in ${path.win32.basename(args.source?.path ?? 'a file')}`, args),
  setFunctionBreakpoints: (args) => breakpointsText('on functions', args),
  setDataBreakpoints: ({ breakpoints = [] }) =>
    breakpoints.length > 0 && `has ${breakpoints.length === 1 ? 'a data breakpoint' : 'data breakpoints'}.`,
  'sharpstep/saveDump': 'saves a dump.',
  'sharpstep/record': 'records the calls of the program, which slows it down.',
  'sharpstep/applyChanges': 'applies the saved edits.',
  'sharpstep/input': ({ text }) => (text ? `types: ${text.trimEnd()}` : "closes the program's input."),
};

export function narrate(who: string, command: string, args: unknown): string | undefined {
  const deed = Object.hasOwn(deeds, command) ? deeds[command] : undefined;
  const text = typeof deed === 'function' ? deed(args as Arguments) : deed;
  return text ? `${who} ${text.length > longestLine ? `${text.slice(0, longestLine)}…` : text}` : undefined;
}
