// A logged line must come out exactly between the program's own. So the program stays synchronized until the main thread
// has sent its earlier output and the line, which takes as long as the hit itself. But mostly nothing is on its way: the
// program has printed nothing, and the line before has been the engine's last word. Such a line goes into a buffer
// and is not waited for, as the main thread empties that before it sends anything else.
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { platform } from '../platform';
import { isFastPathOn } from '../platform/fast-paths';
import type { EngineEvent } from './messages/events';
import { LineBuffer } from './messages/line-buffer';
import type { OutputFollowing, WorkerData, WorkerMessage } from './messages/requests';

const deliveryLimit = 1000;
/** One line is waited for after this many, or this much text, so that lines cannot pile up before a slow client. */
const mostUnawaited = { lines: 200, characters: 2 ** 16 };

/** The worker's end of its messages to the main thread. */
export class Outbox {
  private readonly lines: LineBuffer;
  private awaited = 0;
  /** What may still go unawaited. Nothing while another message may be undelivered. */
  private room: typeof mostUnawaited | undefined;
  private gauge: { isEmpty: (() => boolean) | undefined } | undefined;

  constructor(
    private readonly port: MessagePort,
    private readonly ends: WorkerData,
  ) {
    this.lines = new LineBuffer(ends.shared.lines);
  }

  post(message: WorkerMessage): void {
    this.room = undefined;
    this.port.postMessage(message);
  }

  announce(event: EngineEvent): void {
    this.post({ kind: 'event', event, followsOutput: event.kind === 'stopped' && this.isOutputDelivered() });
  }

  /** To be called while the program is synchronized. */
  log(event: Extract<EngineEvent, { kind: 'output' }>): void {
    const { room } = this;
    const followsOutput = this.isOutputDelivered();
    if (followsOutput && room && --room.lines >= 0 && (room.characters -= event.text.length) >= 0) {
      const place = this.lines.append(event);
      if (place === 'first') this.ends.lines.postMessage(undefined);
      if (place !== 'full') return;
    }

    const { delivered } = this.ends.shared;
    const deadline = performance.now() + deliveryLimit;
    this.post({ kind: 'event', event, isAwaited: true, followsOutput });
    this.awaited++;
    for (let count; (count = Atomics.load(delivered, 0)) < this.awaited;) {
      if (Atomics.wait(delivered, 0, count, deadline - performance.now()) === 'timed-out') return;
    }
    this.room = { ...mostUnawaited };
  }

  private isOutputDelivered(): boolean {
    const told = this.gauge ? undefined : receiveMessageOnPort(this.ends.lines);
    const following = told?.message as OutputFollowing | undefined;
    if (following)
      this.gauge = { isEmpty: following === 'none' ? () => true : platform.launcher.readGauge?.(following) };
    return isFastPathOn('lines') && (this.gauge?.isEmpty?.() ?? false);
  }
}
