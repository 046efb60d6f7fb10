// Libraries learn of an edit through their `MetadataUpdateHandler`s, which the runtime leaves to the tool to call. A hook
// of ours does so in the program, on the thread of the diagnostic port. adapter/deltas/Hook/StartupHook.cs is the other side.
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { hotReloadNotes } from '../../errors/hot-reload';
import { interfaceId } from '../../cordebug/com';
import { platform } from '../../platform';
import { type Address, ObjectLayout, offsetAddress } from '../../target/memory';
import { hookAssembly } from '../../target/module';
import type { Thread } from '../../target/thread';
import { findMethod } from '../../target/types/members';
import { createInterpreter } from '../../values/interpreter/interpreter';
import { Overlay } from '../../values/overlay';
import type { EventHandler } from '../control/event-handler';
import { OtherThreads } from '../func-eval/other-threads';
import { type DeltaCompiler, deltasFolder } from './delta-compiler';
import type { HotReloadParts } from './parts';
import type { Update } from './protocol';

/** In milliseconds. `asleep` is for how long the hook may wait for a thread that is stopped. */
const Limit = { asleep: 1000, all: 30_000, poll: 10, ask: 250 };
const hookSwitch = 'System.StartupHookProvider.IsSupported';

export class UpdateHandlers implements EventHandler {
  /** A module's id and a type's token each, for the types that the handlers have not been told of. */
  private untold: Buffer[] = [];
  private telling: Buffer[] = [];
  private thread: Thread | undefined;
  /** How many runs of the hook have been asked for, have begun and have ended. */
  private readonly runs = { asked: 0, begun: 0, ended: 0 };
  private restoreSwitch: (() => void) | undefined;

  constructor(private readonly parts: HotReloadParts) {}

  private get isBusy(): boolean {
    return this.runs.ended < this.runs.asked && !this.parts.control.hasEnded;
  }

  /** The program must be synchronized. Where it is stopped, they run now, and its own threads do not. */
  start(updates: Update[], compiler: DeltaCompiler): void {
    const { target, control } = this.parts;
    for (const { mvid, types } of updates) {
      this.untold.push(
        ...types.map((type) => Buffer.concat([interfaceId(mvid), Buffer.from(Uint32Array.of(type).buffer)])),
      );
    }
    const process = platform.processes.find(target.host.pid);
    if (!process) return;
    this.runs.asked++;
    this.restoreSwitch ??= attempt(() => this.allowHooks());
    const address = platform.runtimes.debuggerPortOf(process).diagnosticsAddress;
    compiler.ask('startHook', { address, path: path.join(deltasFolder, `${hookAssembly}.dll`) });
    if (control.currentStop) this.runAlone(compiler);
  }

  /** For a program that runs. */
  async finish(compiler: DeltaCompiler): Promise<void> {
    const watch = this.watcher(compiler);
    while (this.isBusy && this.parts.control.kind === 'running' && watch())
      await new Promise((resolve) => setTimeout(resolve, Limit.poll));
  }

  hookLogged(thread: Thread, text: string): void {
    const [, what, first = '', rest = ''] = /^(\w+) ?(\S*) ?(.*)$/s.exec(text) ?? [];
    const write = (bytes: Buffer): void => {
      if (bytes.length > 0 && bytes.length === Number(rest))
        this.parts.target.live.controller.writeMemory(Number(first) as Address, bytes);
    };
    this.thread = thread;
    if (what === 'count') {
      this.runs.begun++;
      this.putSwitchBack();
      this.telling = this.untold.splice(0);
      write(Buffer.from(Uint32Array.of(this.telling.length).buffer));
    } else if (what === 'types') write(Buffer.concat(this.telling));
    else if (what === 'threw') this.say(hotReloadNotes.handlerThrew(first, rest));
    else this.runs.ended++;
  }

  detaching(): void {
    this.putSwitchBack();
  }

  /** A hook that waits for one of the program's threads is left to end when the program goes on. */
  private runAlone(compiler: DeltaCompiler): void {
    const { target, control } = this.parts;
    control.lendToFuncEval((pump) => {
      using others = new OtherThreads(this.parts, pump, undefined, undefined);
      others.freezeAllBut(...(this.thread ? [this.thread] : []));
      const watch = this.watcher(compiler);
      const isStopped = (): boolean => pump.pending.some(({ thread }) => thread === this.thread);
      let awake = performance.now();
      while (
        this.runs.ended < this.runs.asked &&
        !pump.hasEnded &&
        performance.now() - awake < Limit.asleep &&
        watch()
      ) {
        if (pump.isSynchronized) others.freezeReporters();
        if (isStopped()) break;
        pump.resume();
        const isUnderWay = this.runs.begun > this.runs.ended && this.thread;
        if (pump.take(Limit.poll) || !isUnderWay || !target.live.isAsleep(isUnderWay.id)) awake = performance.now();
      }
      pump.synchronize();
      target.forget();
    });
  }

  /** Gives a test of whether there is still any point in waiting. */
  private watcher(compiler: DeltaCompiler): () => boolean {
    const started = performance.now();
    let asked = started;
    return () => {
      const now = performance.now();
      if (now - asked < Limit.ask || this.runs.begun === this.runs.asked) return now - started < Limit.all;
      asked = now;
      const { isOver, error } = compiler.ask('hookState', {});
      // The hook cannot end before the debugger has answered its first message.
      if (!isOver) return now - started < Limit.all;
      this.runs.asked = this.runs.begun;
      this.parts.control.whileSynchronized(() => this.putSwitchBack());
      this.say(hotReloadNotes.handlersNotRun(error ?? 'no error'));
      return false;
    };
  }

  /**
   * A project that is to be published as native code, as a single file is by default, has hooks switched off. The runtime
   * takes a value that it cannot parse for the default, so that is spoilt until the hook has begun.
   */
  private allowHooks(): (() => void) | undefined {
    const { target } = this.parts;
    const write = (from: string, to: string): boolean => {
      const overlay = new Overlay(target);
      const getData = findMethod(target.types.core('System.AppContext'), 'GetData', 1);
      const value =
        getData &&
        createInterpreter(overlay, undefined).invoke(getData, undefined, [overlay.string(hookSwitch)])?.actual;
      if (!value || value.isNull || value.type !== target.types.primitive('string') || value.text() !== from)
        return false;
      target.live.controller.writeMemory(
        offsetAddress(value.objectAddress, ObjectLayout.characters),
        Buffer.from(to, 'utf16le'),
      );
      target.memory.forget();
      return true;
    };
    return write('false', '?alse') ? () => void attempt(() => write('?alse', 'false')) : undefined;
  }

  private putSwitchBack(): void {
    this.restoreSwitch?.();
    this.restoreSwitch = undefined;
  }

  private say(line: string): void {
    this.parts.emit({ kind: 'output', source: 'notice', text: `${line}\n` });
  }
}
