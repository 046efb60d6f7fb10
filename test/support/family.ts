import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { initialize } from '../../adapter/client/start-up';
import { type DebugOptions, start } from './debug';
import { compile, type Fixture } from './fixtures';
import { eventually } from './processes';
import { Program } from './program';

/** An editor that starts a session for each child, with the same breakpoints. */
export class Family {
  /** The configuration of each `startDebugging` so far. */
  readonly asked: Record<string, unknown>[] = [];
  private readonly starts: Promise<Program>[] = [];
  parent!: Program;

  private constructor(
    readonly fixture: Fixture,
    private readonly options: DebugOptions,
  ) {}

  /** `answer` stands in for starting the session. */
  static async launch(args: string[], options: DebugOptions = {}, answer?: () => Promise<undefined>): Promise<Family> {
    const family = new Family(await compile('children/Family', options.compile), options);
    const startDebugging = async ({ request, configuration }: Dap.StartDebuggingRequestArguments) => {
      family.asked.push(configuration);
      if (answer) return answer();
      const starting = family.startChild(request, configuration);
      family.starts.push(starting);
      await starting;
    };
    family.parent = await start(family.fixture, {
      ...options,
      launch: { args, autoAttachChildProcesses: true, ...options.launch },
      client: { supportsStartDebuggingRequest: true, ...options.client },
      adapter: { ...options.adapter, reverseRequests: { startDebugging } },
    });
    return family;
  }

  /** The session of the child that came as this one, from 0. */
  async child(index: number): Promise<Program> {
    assert.ok(await eventually(() => this.starts.length > index), `No child ${index}.\n${this.parent.output.console}`);
    return this.starts[index];
  }

  async startChild(request: 'launch' | 'attach', configuration: Record<string, unknown>): Promise<Program> {
    const child = new Program(this.fixture);
    const initialization = await initialize(child.client, { supportsStartDebuggingRequest: true });
    await initialization.start(request, configuration, async () => {
      await child.setBreakpoints(this.options.breakAt ?? []);
    });
    return child;
  }
}
