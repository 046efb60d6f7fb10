import type { Duplex } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { launcherFailed } from '../../errors/launch';
import { platform } from '../../platform';
import type { OutputGauge } from '../../platform/launcher';
import { Deferred } from '../deferred';
import type { Ending } from '../ending';
import { parseEnvironment, type Environment } from '../environment';
import { encodeCommand, encodeFrame, FrameReader, orders, reports, type Command, type Frame } from './protocol';

export type Stream = 'stdout' | 'stderr';
export type OutputListener = (stream: Stream, text: string) => void;

/** One run of the native launcher, and so one process. The process dies with the channel, unless it is released. */
export class Launcher {
  private readonly environment = new Deferred<Environment>();
  private readonly start = new Deferred<number>();
  private readonly ready = new Deferred();
  private readonly end = new Deferred<Ending>();
  private readonly hangUp = new Deferred();
  private readonly flushes: (() => void)[] = [];
  private readonly decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  private readonly passedOn = new Int32Array(new SharedArrayBuffer(4));
  private onOutput: OutputListener | undefined;
  private hasEnded = false;
  private stays = false;
  private closed = false;
  private isLeaving = false;
  private pid: number | undefined;
  private ownPid: number | undefined;

  /** Present once its process has started. */
  gauge: OutputGauge | undefined;
  /** The environment of the terminal, for a launcher that runs in one. */
  readonly terminalEnvironment = this.environment.promise;
  /**
   * Resolves when the runtime has reached the start-up handshake, and waits for `go`. It never does if the process ends
   * first.
   */
  readonly runtimeReady = this.ready.promise;
  /** Resolves after the last output, when nothing of the process is left. */
  readonly ended = this.end.promise;
  /** Resolves when the launcher has no more to do. That is at the same time, unless it stays. */
  readonly done = this.hangUp.promise;

  constructor(private readonly channel: Duplex) {
    const frames = new FrameReader();
    channel.on('data', (chunk: Buffer) => {
      for (const frame of frames.read(chunk)) this.receive(frame);
    });
    // A write to a launcher that has just ended fails; `close` follows and tells the rest.
    channel.on('error', () => undefined);
    // A launcher that is killed cannot report, but its child dies with it.
    channel.on('close', () => {
      this.stays = false;
      this.finish(platform.launcher.endingWithLauncher);
    });
  }

  /** A launcher that relays the streams of its process. */
  static spawn(): Launcher {
    const channel = platform.launcher.spawn((error) => launcher.start.reject(launcherFailed(error.message)));
    const launcher = new Launcher(channel);
    return launcher;
  }

  /** Starts the process and gives its id. */
  launch(command: Command, onOutput: OutputListener): Promise<number> {
    this.onOutput = onOutput;
    this.send(orders.launch, encodeCommand(command, platform.paths.temporaryFolderOf(command.env, command.cwd)));
    return this.start.promise;
  }

  /** Launches nothing, but makes the runtime of another process wait at its start-up handshake. */
  async hold(pid: number): Promise<void> {
    this.send(orders.hold, String(pid));
    await this.start.promise;
  }

  /** Has the launcher go on serving the streams when its process has ended, as children may have inherited them. */
  stay(): void {
    this.stays = true;
    this.send(orders.stay);
  }

  go(): void {
    this.send(orders.go);
  }

  write(input: string): void {
    this.send(orders.input, input);
  }

  /** Resolves when all that the process has written so far has been passed to the listener. */
  flush(): Promise<void> {
    if (this.closed) return Promise.resolve();
    this.send(orders.flush);
    return new Promise((resolve) => this.flushes.push(resolve));
  }

  /** The pipes fill up meanwhile, and the process waits in its write, as it does for a slow terminal. */
  holdOutputUntil(caughtUp: Promise<void>): void {
    if (this.isLeaving || this.channel.isPaused()) return;
    this.channel.pause();
    void caughtUp.then(() => this.channel.resume());
  }

  askToEnd(): void {
    if (!this.hasEnded && this.pid) platform.processes.askToEnd(this.pid);
  }

  async kill(): Promise<void> {
    this.sendLast(orders.kill);
    await this.done;
  }

  /** Lets the process outlive the adapter. Its output is dropped from then on. */
  release(): Promise<void> {
    this.sendLast(orders.release);
    return this.flush();
  }

  /** A launcher reads no message while its own write blocks, or after Ctrl+Z has suspended it along with its process. */
  private sendLast(order: string): void {
    this.send(order);
    this.isLeaving = true;
    this.channel.resume();
    if (!this.closed && this.ownPid) platform.launcher.wake(this.ownPid);
  }

  private send(order: string, payload?: string): void {
    if (!this.closed) this.channel.write(encodeFrame(order, payload));
  }

  private receive({ kind, payload }: Frame): void {
    switch (kind) {
      case reports.environment:
        return this.environment.resolve(parseEnvironment(payload.toString()));
      case reports.started: {
        const [pid = 0, ownPid, ...descriptors] = payload.toString().split(' ').map(Number);
        if (ownPid) this.gauge = { launcherPid: ownPid, descriptors, passedOn: this.passedOn };
        this.pid = pid;
        this.ownPid = ownPid;
        return this.start.resolve(pid);
      }
      case reports.runtimeReady:
        return this.ready.resolve();
      case reports.stdout:
        return this.passOn('stdout', payload);
      case reports.stderr:
        return this.passOn('stderr', payload);
      case reports.flushed:
        return this.flushes.shift()?.();
      case reports.exited:
        return this.finish(platform.launcher.endingOf('exited', Number(payload.toString())));
      case reports.signalled:
        return this.finish(platform.launcher.endingOf('signalled', Number(payload.toString())));
      case reports.error:
        return this.start.reject(launcherFailed(payload.toString()));
    }
  }

  private passOn(stream: Stream, bytes: Buffer): void {
    this.print(stream, this.decoders[stream].write(bytes));
    Atomics.add(this.passedOn, 0, 1);
  }

  private print(stream: Stream, text: string): void {
    if (text) this.onOutput?.(stream, text);
  }

  private finish(ending: Ending): void {
    this.hasEnded = true;
    if (this.stays) return this.end.resolve(ending);
    if (this.closed) return;
    this.closed = true;
    this.print('stdout', this.decoders.stdout.end());
    this.print('stderr', this.decoders.stderr.end());
    for (const flushed of this.flushes.splice(0)) flushed();
    for (const awaited of [this.environment, this.start]) awaited.reject(launcherFailed('the launcher ended early'));
    this.end.resolve(ending);
    this.hangUp.resolve();
  }
}
