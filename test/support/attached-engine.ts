// For the scripts that engine-script.ts runs.
import { EventEmitter, once } from 'node:events';
import { engineSettings } from '../../adapter/dap/program/engine-settings';
import { EngineState } from '../../adapter/engine/debuggee/engine-state';
import { createEngine } from '../../adapter/engine/engine';
import { readAttachConfiguration } from '../../adapter/launch/configuration/read';
import { platform } from '../../adapter/platform';

/** An engine in this very process, for a test that must reach or see what no request can. */
export class AttachedEngine {
  private readonly events = new EventEmitter();
  readonly state = new EngineState(({ kind }) => this.events.emit(kind));
  readonly api = createEngine(this.state);

  attach(pid: number, keys: object = {}): void {
    const configuration = readAttachConfiguration({ processId: pid, ...keys }, () => undefined);
    const temporaryFolder = platform.paths.temporaryFolderOf(process.env, process.cwd());
    this.api.connect({ pid, temporaryFolder, settings: engineSettings(configuration, 'attach') });
  }

  /** Gives the top frame of the stop that `move` leads to. */
  async stopAfter(move: () => void): Promise<{ id: number; line: number | undefined }> {
    const stopped = once(this.events, 'stopped');
    move();
    await stopped;
    const format = { parameters: { types: true, names: true, values: false } };
    const [{ id, range }] = this.api.stack({ threadId: this.state.stop.threadId, start: 0, count: 1, format }).frames;
    return { id, line: range?.line };
  }
}

/** Prints what `work` gives, detaches, and ends the process. */
export async function runWithEngine(work: (engine: AttachedEngine) => Promise<unknown>): Promise<void> {
  const engine = new AttachedEngine();
  try {
    console.log(JSON.stringify(await work(engine)));
    await engine.api.detach();
  } catch (error) {
    console.error(error);
  }
  platform.ownProcess.exitNow(0);
}
