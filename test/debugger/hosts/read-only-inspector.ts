// `node read-only-inspector.js PID THREAD-NAME WATCH...` prints what the engine shows of a program through a host that
// cannot run it.
import { CallbackQueue, release } from '../../../adapter/cordebug/callbacks';
import { engineSettings } from '../../../adapter/dap/program/engine-settings';
import { variablesApi } from '../../../adapter/engine/api/variables';
import { Stop } from '../../../adapter/engine/control/stop';
import { Inspection } from '../../../adapter/engine/debuggee/inspection';
import { clientReporter } from '../../../adapter/engine/modules/reporter';
import { Stacks } from '../../../adapter/engine/stacks/stacks';
import { threadName } from '../../../adapter/engine/stacks/thread-name';
import { Roslyn } from '../../../adapter/expressions/roslyn/roslyn';
import { readAttachConfiguration } from '../../../adapter/launch/configuration/read';
import { platform } from '../../../adapter/platform';
import { readSymbolOptions } from '../../../adapter/symbols/options';
import { SymbolStores } from '../../../adapter/symbols/stores';
import { liveProcess } from '../../../adapter/target/live-process';
import type { ProcessHost } from '../../../adapter/target/process-host';
import { Target } from '../../../adapter/target/target';

export interface View {
  modules: string[];
  threads: string[];
  frames: { name: string; line: number; locals: Record<string, string> }[];
  /** Each one's text, or why it has none. */
  watches: Record<string, string>;
}

async function inspect(host: ProcessHost, name: string, expressions: string[]): Promise<View> {
  const emit = (): void => undefined;
  const settings = engineSettings(readAttachConfiguration({ processId: host.pid }, emit), 'attach');
  const options = readSymbolOptions(settings, process.env);
  const symbolStores = new SymbolStores(options, clientReporter(emit, options));
  const target = new Target(host, symbolStores);
  const threads = [...target.threads.values()];
  const thread = threads.find((each) => threadName(target, each) === name);
  if (!thread) throw new Error(`There is no thread named ${name}.`);

  using stop = new Stop(target, thread, { kind: 'pause' });
  const roslyn = new Roslyn(() => target.modules.core.path);
  const debuggee = new Inspection({ target, symbolStores, settings, emit, roslyn, currentStop: () => stop });
  const api = variablesApi({ debuggee, stop });
  const format = { parameters: { types: true, names: true, values: false } };
  const frames = new Stacks(debuggee, stop).page(thread, 0, Infinity, format).frames.map(({ id, name, range }) => {
    const reference = api.locals({ frameId: id });
    const rows = reference === undefined ? [] : api.variables({ reference });
    return { name, line: range?.line ?? 0, locals: Object.fromEntries(rows.map(({ name, text }) => [name, text])) };
  });
  const watches: View['watches'] = {};
  for (const expression of expressions) {
    try {
      watches[expression] = (await api.evaluate({ expression, purpose: 'watch' })).text;
    } catch (error) {
      watches[expression] = (error as Error).message;
    }
  }
  return {
    modules: [...target.modules].map((module) => module.name).sort(),
    threads: threads.map((each) => threadName(target, each)).sort(),
    frames,
    watches,
  };
}

async function main([pid, name, ...expressions]: string[]): Promise<void> {
  const callbacks = new CallbackQueue(() => undefined);
  const temporaryFolder = platform.paths.temporaryFolderOf(process.env, process.cwd());
  const { live, ...readOnly } = liveProcess({ pid: Number(pid), temporaryFolder }, callbacks);
  // The program stands still after the last callback of the attach. What they report is thrown away.
  for (let callback; (callback = callbacks.take(60_000)); live.controller.continue()) {
    release(callback);
    if (!live.controller.hasQueuedCallbacks) break;
  }
  try {
    console.log(JSON.stringify(await inspect(readOnly, name, expressions)));
  } catch (error) {
    console.error(error);
  }
  live.controller.detach();
  platform.ownProcess.exitNow(0);
}

void main(process.argv.slice(2));
