import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import type { AdapterOptions } from '../../adapter/client/dap-client';
import type { ClientTraits, Configuration } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { setUpOnce } from './cleanup';
import { compile, type CompileOptions, type Fixture } from './fixtures';
import { type BreakpointSpec, Program } from './program';

export interface DebugOptions {
  breakAt?: BreakpointSpec | BreakpointSpec[];
  /** The condition of each breakpoint that is given by its marker alone. */
  when?: string;
  functionBreakpoints?: (string | Dap.FunctionBreakpoint)[];
  /** Without these, no `setExceptionBreakpoints` is sent. */
  exceptionFilters?: (string | Dap.ExceptionFilterOptions)[];
  /** Launch keys. `program` is the fixture's assembly, unless it or `project` is given. */
  launch?: Configuration;
  compile?: CompileOptions;
  /** Arguments of `initialize`. */
  client?: Partial<ClientTraits>;
  /** The adapter's folder, additions to its environment, and answers to its requests. */
  adapter?: Partial<AdapterOptions>;
}

/** Launches a fixture, and does not wait for anything that it does. */
export async function start(fixture: string | Fixture, options: DebugOptions = {}): Promise<Program> {
  const compiled = typeof fixture === 'string' ? await compile(fixture, options.compile) : fixture;
  const program = new Program(compiled, options.adapter);
  const initialization = await initialize(program.client, { clientID: 'sharpstep-tests', ...options.client });
  program.capabilities = initialization.capabilities;
  const target = options.launch?.project === undefined ? { program: compiled.dll } : {};
  await initialization.start('launch', { ...target, ...options.launch }, () => configure(program, options));
  return program;
}

/** Launches a fixture, and runs it to its first stop or its end. */
export async function debug(fixture: string | Fixture, options?: DebugOptions): Promise<Program> {
  const program = await start(fixture, options);
  await program.nextStopOrEnd();
  return program;
}

/** Shares one stop among the tests of a `describe` block, which must leave the program where it is. */
export function debugOnce(fixture: string | (() => Promise<Fixture>), options?: DebugOptions): () => Program {
  let program: Program | undefined;
  setUpOnce(async () => {
    program = await debug(typeof fixture === 'string' ? fixture : await fixture(), options);
  });
  return () => program ?? assert.fail('The shared program can be used only inside a test.');
}

async function configure(program: Program, options: DebugOptions): Promise<void> {
  const { breakAt = [], when: condition, functionBreakpoints, exceptionFilters } = options;
  await program.setBreakpoints(
    [breakAt].flat().map((spec) => (typeof spec === 'string' ? { marker: spec, condition } : spec)),
  );
  if (functionBreakpoints) {
    const breakpoints = functionBreakpoints.map((spec) => (typeof spec === 'string' ? { name: spec } : spec));
    await program.client.request('setFunctionBreakpoints', { breakpoints });
  }
  if (exceptionFilters) {
    await program.client.request('setExceptionBreakpoints', {
      filters: exceptionFilters.filter((filter) => typeof filter === 'string'),
      filterOptions: exceptionFilters.filter((filter) => typeof filter !== 'string'),
    });
  }
}
