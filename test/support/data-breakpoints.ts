import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import type { Program } from './program';

/** An expression, alone or with what else a data breakpoint may have. */
type DataSpec = string | ({ name: string } & Omit<Dap.DataBreakpoint, 'dataId'>);

/** Asks in the top frame. */
export const dataInfo = (program: Program, name: string): Promise<Dap.DataBreakpointInfoResponse['body']> =>
  program.client.request('dataBreakpointInfo', { name, frameId: program.topFrame.id });

/** Replaces all data breakpoints. */
export async function watch(program: Program, ...specs: DataSpec[]): Promise<Dap.Breakpoint[]> {
  const wanted: Dap.DataBreakpoint[] = [];
  for (const spec of specs) {
    const { name, ...options } = typeof spec === 'string' ? { name: spec } : spec;
    const { dataId, description } = await dataInfo(program, name);
    wanted.push({ dataId: dataId ?? assert.fail(description), ...options });
  }
  const { breakpoints } = await program.client.request('setDataBreakpoints', { breakpoints: wanted });
  for (const { reason, message } of breakpoints) assert.notEqual(reason, 'failed', message);
  return breakpoints;
}

/** Continues from one data breakpoint to the next, until another stop or the end. Gives what `note` says of each. */
export async function changes(
  program: Program,
  note = (): string => `${program.line}: ${program.stopped.description}`,
): Promise<string[]> {
  const seen: string[] = [];
  for (;;) {
    await program.resume();
    if (!(await program.nextStopOrEnd()) || program.stopped.reason !== 'data breakpoint') return seen;
    seen.push(note());
  }
}
