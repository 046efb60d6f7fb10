// An agent reads these, so each ends with the call to make next.
import { Failure } from './failure';

const mistake = (message: string): Failure => new Failure('user', message);

export const unknownTool = (name: string, names: string[]): Failure =>
  mistake(`There is no tool ${name}. Call one of: ${names.join(', ')}.`);

export const badParameters = (tool: string, problems: string[], names: string[]): Failure =>
  mistake(`${problems.join('. ')}. Call ${tool} again; it takes ${names.join(', ') || 'no parameters'}.`);

export const needsOneOf = (one: string, other: string): Failure =>
  mistake(`Give either ${one} or ${other}, and call again.`);

export const noSession = (): Failure =>
  mistake('No program is being debugged. Call debug_launch, debug_launch_test or debug_attach.');

export const unknownSession = (id: number, known: string[]): Failure =>
  mistake(`There is no session ${id}. ${known.length > 0 ? `Use one of: ${known.join(', ')}.` : noSession().message}`);

export const severalSessions = (known: string[]): Failure =>
  mistake(
    `Several programs are being debugged: ${known.join(', ')}. ` +
      'Call again with a sessionId, or end those that you are done with by debug_disconnect.',
  );

export const stillRunning = (): Failure =>
  mistake('The program is running. Call debug_pause to stop it now, or debug_continue to wait for a stop.');

export const sessionEnded = (exitCode: number | undefined): Failure =>
  mistake(
    `The program ${exitCode === undefined ? 'is no longer being debugged' : `has exited with code ${exitCode}`}. ` +
      'Call debug_output to read what it wrote, or debug_restart to run again one that you launched.',
  );

export const notWatchable = (reason: string): Failure => mistake(`${reason} Call debug_set_breakpoint again.`);

export const unknownBreakpoint = (which: string): Failure =>
  mistake(`There is no breakpoint ${which}. Call debug_status to list them.`);

export const noFrames = (threadId: number): Failure =>
  mistake(`Thread ${threadId} runs no managed code. Call debug_stacktrace with allThreads, and give another threadId.`);

export const badExceptionFilter = (reason: string): Failure =>
  mistake(`${reason} Call debug_set_exception_breakpoints again.`);

export const stillBuilding = (): Failure =>
  mistake('The program is still being built. Call debug_continue to wait for it.');

export const cannotRestart = (): Failure =>
  mistake(
    'This program was attached to, so it is not known how to start it. Call debug_launch to start one of your own.',
  );

/** The debugger words its messages for someone in an editor. */
const rewordings: [RegExp, string][] = [
  [/\b(Set|Correct) "project"/g, '$1 projectPath'],
  [/\b(assign|enter it(?: alone)?) in the console/gi, '$1 in debug_evaluate with allowSideEffects: true'],
  [/\bin a watch or the console/g, 'only with allowSideEffects: true'],
  [/ than the one open\. Rebuild/g, ' than the one on disk. Rebuild with debug_restart'],
  [/\b([Ss]et "\w+": (?:true|false))(?! in launchKeys)/g, '$1 in launchKeys'],
];

export const forAgent = (message: string): string =>
  rewordings.reduce((text, [phrase, other]) => text.replace(phrase, other), message);

/** Adds the next call to a message that the debugger worded for any client. */
export function withAdvice({ blame, message }: Failure, advice: string): Failure {
  const hasAdvice = /\bdebug_[a-z]+|call again/i.test(message);
  return new Failure(blame, hasAdvice ? forAgent(message) : `${forAgent(message)}\n${advice}`);
}

export const rpcNotes = {
  notJson: 'The line is not JSON. Send one JSON-RPC message on each line.',
  notRpc: 'The message is not a JSON-RPC 2.0 request, notification or response. "params" must be an object.',
  tooLarge: (bytes: number): string => `The message is larger than ${bytes / 2 ** 20} MiB, and is dropped.`,
  tooDeep: (levels: number): string => `The message nests deeper than ${levels} levels.`,
};
