import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { debug, type DebugOptions } from './debug';
import { compile, type Fixture } from './fixtures';
import type { Program } from './program';

export async function compileThrower(fixture: 'Throws' | 'AsyncThrows', optimize = false): Promise<Fixture> {
  const library = await compile('exceptions/Plumbing', { library: true, symbols: 'none', optimize: true });
  return compile(`exceptions/${fixture}`, { references: [library], optimize });
}

/** Runs the fixture's methods of these names in turn, up to the first stop. */
export async function debugCases(
  fixture: 'Throws' | 'AsyncThrows',
  cases: string[],
  options: DebugOptions = {},
): Promise<Program> {
  const compiled = await compileThrower(fixture, options.compile?.optimize);
  return debug(compiled, { ...options, launch: { args: cases, ...options.launch } });
}

export const exceptionInfo = (program: Program): Promise<Dap.ExceptionInfoResponse['body']> =>
  program.client.request('exceptionInfo', { threadId: program.threadId });

/** The marker of the innermost frame that has one. */
export async function innermostMarker(program: Program): Promise<string | undefined> {
  return (await program.stack({ levels: 20 })).map((frame) => program.markerOf(frame)).find(Boolean);
}

/** Continues to the end, and gives the break mode and place of each stop, as in `unhandled at throw`. */
export async function allStops(program: Program): Promise<string[]> {
  const stops: string[] = [];
  while (program.events('stopped').length > stops.length) {
    stops.push(`${(await exceptionInfo(program)).breakMode} at ${(await innermostMarker(program)) ?? 'no marker'}`);
    await program.resume();
    await program.nextStopOrEnd();
  }
  return stops;
}
