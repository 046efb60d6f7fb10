// One program under one adapter. It asks for nothing but standard DAP, so that any adapter can be put through it.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { AdapterOptions } from '../../adapter/client/dap-client';
import { initialize } from '../../adapter/client/start-up';
import type { Fixture } from '../support/fixtures';
import { type BreakpointSpec, Program } from '../support/program';

export interface Adapter {
  name: string;
  options: Partial<AdapterOptions>;
}

export interface Plan {
  args?: (string | number)[];
  breakAt?: BreakpointSpec[];
  filters?: string[];
  /** Launch keys, which an adapter that does not know them passes over. */
  keys?: object;
  /** More to set before the program runs. */
  configure?: (program: Program) => Promise<unknown>;
}

export async function launch(adapter: Adapter, fixture: Fixture, plan: Plan): Promise<Program> {
  const program = new Program(fixture, adapter.options);
  const started = await initialize(program.client, { adapterID: 'coreclr', clientID: 'sharpstep-bench' });
  program.capabilities = started.capabilities;
  const configuration = {
    program: fixture.dll,
    args: plan.args?.map(String) ?? [],
    cwd: fixture.directory,
    ...plan.keys,
  };
  await started.start('launch', { name: 'bench', type: 'coreclr', request: 'launch', ...configuration }, async () => {
    await program.setBreakpoints(plan.breakAt ?? []);
    await program.client.request('setExceptionBreakpoints', { filters: plan.filters ?? [] });
    await plan.configure?.(program);
  });
  return program;
}

export async function stopAt(adapter: Adapter, fixture: Fixture, marker: string, args?: Plan['args'], keys?: object) {
  const program = await launch(adapter, fixture, { args, keys, breakAt: [marker] });
  await program.nextStop();
  assert.equal(program.marker, marker);
  return program;
}

const patience = 180_000;

/** Unlike a test's wait, this costs the same however many events have come. */
export function nextEvent({ client }: Program, name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No "${name}" event came.`)), patience).unref();
    const stopListening = client.onEvent(({ event }) => {
      if (event !== name && event !== 'terminated' && event !== 'stopped') return;
      clearTimeout(timer);
      stopListening();
      if (event === name) resolve();
      else reject(new Error(`"${event}" came in place of "${name}".`));
    });
  });
}

/** In milliseconds. */
export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function medianTime(count: number, work: (round: number) => Promise<unknown>): Promise<number> {
  const times = [];
  for (let round = 0; round < count; round++) times.push(await time(() => work(round)));
  return median(times);
}

/** Some adapters put the type after the name. */
export const named = (variables: Dap.Variable[], name: string) =>
  variables.find((variable) => variable.name.split(' ')[0] === name);

export function peakMegabytes({ client }: Program): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${client.adapter.pid}/status`, 'utf8'))?.[1]) / 1024;
}
