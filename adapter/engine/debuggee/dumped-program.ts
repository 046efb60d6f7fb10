import path from 'node:path';
import { explained, OpenedDump } from '../../dumps/opened-dump';
import { savedStopOf } from '../../dumps/saved-stop';
import { noThreadsInDump } from '../../errors/dumps';
import { attempt } from '../../errors/failure';
import type { Roslyn } from '../../expressions/roslyn/roslyn';
import { readSymbolOptions } from '../../symbols/options';
import { SymbolStores } from '../../symbols/stores';
import { dumpedProcess } from '../../target/dumped-process';
import { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { pauseReason, threadToPause } from '../control/pause';
import { Stop } from '../control/stop';
import { Crash } from '../exceptions/crash';
import type { Emit, StopReason } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import type { ModuleHandler } from '../modules/module-handler';
import { clientReporter } from '../modules/reporter';
import { SymbolLoader } from '../modules/symbol-loader';
import { ConsoleLog } from './console-log';
import { Inspection } from './inspection';

/** The stops at which the user has chosen the thread's place, so that its innermost frame is the one to show. */
const placedKinds = [
  'entry',
  'step',
  'goto',
  'breakpoint',
  'function breakpoint',
  'instruction breakpoint',
  'break',
] as const;

/** The program in a dump. It has one stop, which lasts for good. */
export class DumpedProgram extends Inspection {
  readonly stop: Stop;
  readonly symbolLoader: SymbolLoader;
  readonly exceptions = new Crash(this);
  private readonly handlers: ModuleHandler[] = [];

  static async open(file: string, settings: EngineSettings, emit: Emit, roslyn: Roslyn): Promise<DumpedProgram> {
    const given = readSymbolOptions(settings, process.env);
    const options = { ...given, folders: [...given.folders, path.dirname(file)], isUntrusted: true };
    const stores = new SymbolStores(options, clientReporter(emit, options));
    const opened = await OpenedDump.open(file, stores);
    return explained(opened.dump.file, () => new DumpedProgram(opened, stores, settings, emit, roslyn));
  }

  private constructor(
    private readonly opened: OpenedDump,
    symbolStores: SymbolStores,
    settings: EngineSettings,
    emit: Emit,
    roslyn: Roslyn,
  ) {
    const target = new Target(dumpedProcess(opened), symbolStores);
    if (!target.modules.hasCore) throw opened.dump.file.damaged('the runtime in it has no core library');
    super({ target, symbolStores, settings, emit, roslyn, currentStop: () => this.stop });
    this.sources.lookNear([process.cwd(), ...symbolStores.options.folders]);
    const [thread, reason] = this.placeOfStop();
    this.stop = new Stop(target, thread, reason, (frame, overlay) => this.exceptions.pseudoVariables(frame, overlay));
    const program = { currentStop: this.stop, hasEnded: false, whileSynchronized: (action: () => void) => action() };
    this.symbolLoader = new SymbolLoader(this, program, symbolStores.options, this.handlers);
    this.handlers.push(this.symbolLoader, new ConsoleLog(settings, emit));
  }

  get notes(): string[] {
    return this.opened.notes;
  }

  join(handler: ModuleHandler): void {
    this.handlers.push(handler);
  }

  /** Tells the client what a live program would have by the time of its stop. */
  announce(): void {
    const { target, stop, emit } = this;
    for (const module of target.modules)
      for (const handler of this.handlers) attempt(() => handler.moduleLoaded?.(module));
    for (const threadId of target.threads.keys()) emit({ kind: 'thread', change: 'started', threadId });
    this.symbolLoader.stopped(stop);
    emit({ kind: 'stopped', threadId: stop.threadId, reason: stop.reason });
  }

  private placeOfStop(): [Thread, StopReason] {
    const { target, exceptions } = this;
    const { file } = this.opened.dump;
    // The runtime's own minidumps record no crash.
    const failed = [...target.threads.values()].find(({ native }) => native.hasUnhandledException);
    const crash = this.opened.dump.crash ?? (failed && { threadId: failed.id, cause: 'an unhandled exception' });
    const saved = savedStopOf(file);
    const wanted = (saved ?? crash)?.threadId;
    const thread = threadToPause(target, wanted);
    if (!thread) throw noThreadsInDump(file.path);
    if (crash && !saved) return [thread, exceptions.endedBy(crash.cause, thread, thread.id === wanted)];
    const { kind, description } = (thread.id === wanted && saved) || {};
    const placed = placedKinds.find((each) => each === kind);
    const ofException = kind === 'exception' ? exceptions.stoppedAt(thread, description) : undefined;
    return [thread, ofException ?? (placed ? { kind: placed } : pauseReason(target, thread))];
  }
}
