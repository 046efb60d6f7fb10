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
      'Call debug_output to read what it wrote, or debug_launch to run it again.',
  );

export const unknownBreakpoint = (which: string): Failure =>
  mistake(`There is no breakpoint ${which}. Call debug_status to list them.`);

export const noFrames = (threadId: number): Failure =>
  mistake(`Thread ${threadId} runs no managed code. Call debug_stacktrace with allThreads, and give another threadId.`);

export const badExceptionFilter = (reason: string): Failure =>
  mistake(`${reason} Call debug_set_exception_breakpoints again.`);

/** Adds the next call to a message that the debugger worded for any client. */
export function withAdvice({ blame, message }: Failure, advice: string): Failure {
  // The debugger names the launch key, which the tools have under another name.
  const text = message.replace(/\b(Set|Correct) "project"/, '$1 projectPath');
  return new Failure(blame, /\bdebug_[a-z]+|call again/i.test(text) ? text : `${text}\n${advice}`);
}

export const rpcNotes = {
  notJson: 'The line is not JSON. Send one JSON-RPC message on each line.',
  notRpc: 'The message is not a JSON-RPC 2.0 request, notification or response. "params" must be an object.',
  tooLarge: (bytes: number): string => `The message is larger than ${bytes / 2 ** 20} MiB, and is dropped.`,
  tooDeep: (levels: number): string => `The message nests deeper than ${levels} levels.`,
};
