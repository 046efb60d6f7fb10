// The few messages of the runtime's own transport that it takes to detach without the debugging library, which cannot
// take over a session that another process began. They are private to the runtime, so only known versions get them.
import { readSync, writeSync } from 'node:fs';
import { type EventLayout, EventType, MessageHeader as Header, MessageKind } from '../../../runtime/structures';
import type { Address, ReadMemory } from '../../memory';
import type { SystemProcess } from '../../processes';
import { isAsleep, isRunning, isSuspended, threadIdsOf } from '../procfs';

const largestEvent = 4096;

const isEventType = (type: number): boolean => type >= 0x100 && type < 0x300;

const pollMs = 2;
/** In polls. */
const Limit = { quiet: 150, busy: 5000, answer: 5000 };

export interface Pipes {
  toRuntime: number;
  fromRuntime: number;
}

/** The session of a debugger that has died, taken over at whatever point it was. */
export class Transport {
  /** The runtime's objects for the breakpoints that have been hit since the takeover, and not yet removed. */
  readonly reportedBreakpoints = new Set<Address>();
  /** The runtime's own objects for the threads that have hit one, the latest last. */
  private readonly reportingThreads = new Set<Address>();
  private readonly chunk = Buffer.alloc(65_536);
  private readonly sleeper = new Int32Array(new SharedArrayBuffer(4));
  private unread = Buffer.alloc(0);
  private state: 'unknown' | 'running' | 'synchronized' = 'unknown';
  private readonly eventsSeen = new Set<number>();
  private memoryRead: Buffer | undefined;

  constructor(
    private readonly target: SystemProcess,
    private readonly pipes: Pipes,
    private readonly layout: EventLayout,
  ) {
    while (this.read() > 0);
  }

  get isSynchronized(): boolean {
    return this.state === 'synchronized';
  }

  /** A runtime that was synchronized already gives no answer. That shows in its threads, which all stay asleep. */
  synchronize(): void {
    if (this.isSynchronized) return;
    const { pid } = this.target;
    this.sendEvent(EventType.asyncBreak);
    let quiet = 0;
    this.waitUntil(Limit.busy, () => {
      quiet = this.state === 'unknown' && threadIdsOf(pid).every((id) => isAsleep(pid, id)) ? quiet + 1 : 0;
      return this.isSynchronized || quiet > Limit.quiet;
    });
    this.state = 'synchronized';
  }

  /** The runtime synchronizes the program by itself when it has something to report, which ends this too. */
  runUntil(isEnough: () => boolean): void {
    this.state = 'running';
    this.sendEvent(EventType.continue);
    this.waitUntil(Limit.busy, () => isEnough() || this.isSynchronized);
  }

  thawAll(): void {
    this.ask(EventType.setThreadStates, EventType.threadStatesSet);
  }

  freezeAllBut(thread: Address | undefined): void {
    this.thawAll();
    this.ask(EventType.setThreadStates, EventType.threadStatesSet, thread ?? 0, 1);
  }

  get reportingThreadCount(): number {
    return this.reportingThreads.size;
  }

  /** The latest first. */
  takeReportingThreads(): Address[] {
    const threads = [...this.reportingThreads].reverse();
    this.reportingThreads.clear();
    return threads;
  }

  removeBreakpoint(breakpoint: Address): void {
    this.reportedBreakpoints.delete(breakpoint);
    this.sendEvent(EventType.removeBreakpoint, breakpoint);
  }

  readonly readMemory: ReadMemory = (address, buffer) => {
    const header = headerOf(MessageKind.readMemory);
    header.writeBigUInt64LE(BigInt(address), Header.address);
    header.writeUInt32LE(buffer.length, Header.count);
    this.send(header);
    this.waitUntil(Limit.answer, () => this.memoryRead !== undefined);
    const count = this.memoryRead?.copy(buffer) ?? 0;
    this.memoryRead = undefined;
    return count;
  };

  /** False if a thread sends an event all the same before `isEnough`. The runtime then counts as attached again. */
  detach(isEnough: () => boolean): boolean {
    this.state = 'running';
    this.eventsSeen.clear();
    this.ask(EventType.detach, EventType.detach);
    const isQuiet = (): boolean => [...this.eventsSeen].every((type) => type === EventType.detach);
    this.waitUntil(Limit.busy, () => !isQuiet() || isEnough());
    this.receive();
    return isQuiet();
  }

  close(): void {
    this.send(headerOf(MessageKind.closeSession));
  }

  private ask(request: number, answer: number, ...args: number[]): void {
    this.eventsSeen.delete(answer);
    this.sendEvent(request, ...args);
    this.waitUntil(Limit.answer, () => this.eventsSeen.has(answer));
  }

  private sendEvent(type: number, ...args: number[]): void {
    const event = Buffer.alloc(this.layout.size);
    event.writeUInt32LE(type, this.layout.type);
    event.writeUInt32LE(this.target.pid, this.layout.pid);
    args.forEach((argument, index) => event.writeBigUInt64LE(BigInt(argument), this.layout.arguments + 8 * index));
    const header = headerOf(MessageKind.event);
    header.writeUInt32LE(event.length, Header.dataSize);
    header.writeUInt32LE(type, Header.eventType);
    this.send(Buffer.concat([header, event]));
  }

  private send(message: Buffer): void {
    if (isRunning(this.target)) writeSync(this.pipes.toRuntime, message);
  }

  /** The time for which the program is suspended does not count. */
  private waitUntil(polls: number, isEnough: () => boolean): void {
    while (polls > 0 && isRunning(this.target)) {
      const suspended = isSuspended(this.target.pid);
      this.receive();
      if (!suspended && isEnough()) return;
      if (!suspended) polls--;
      Atomics.wait(this.sleeper, 0, 0, suspended ? 100 * pollMs : pollMs);
    }
  }

  private receive(): void {
    for (let count; (count = this.read()) > 0;) {
      this.unread = Buffer.concat([this.unread, this.chunk.subarray(0, count)]);
    }
    while (this.unread.length >= Header.size) {
      const { unread } = this;
      const kind = unread.readUInt32LE(Header.kind);
      const size = unread.readUInt32LE(Header.dataSize);
      const type = unread.readUInt32LE(Header.eventType);
      const isEvent = kind === MessageKind.event && size > this.layout.pid && size <= largestEvent && isEventType(type);
      const isMemory = kind === MessageKind.readMemory && this.state !== 'unknown';
      // The debugger may have died with a message half read, so a header is looked for at every offset.
      const end = isEvent || isMemory ? Header.size + size : 1;
      if (unread.length < end) return;
      const data = unread.subarray(Header.size, end);
      if (isEvent) this.note(data);
      if (isMemory) this.memoryRead = data;
      this.unread = unread.subarray(end);
    }
  }

  private note(event: Buffer): void {
    const type = event.readUInt32LE(this.layout.type);
    this.eventsSeen.add(type);
    if (type === EventType.syncComplete) this.state = 'synchronized';
    if (type !== EventType.breakpoint) return;
    const addressAt = (offset: number): Address => Number(event.readBigUInt64LE(offset)) as Address;
    this.reportedBreakpoints.add(addressAt(this.layout.arguments));
    this.reportingThreads.delete(addressAt(this.layout.thread));
    this.reportingThreads.add(addressAt(this.layout.thread));
  }

  private read(): number {
    try {
      return readSync(this.pipes.fromRuntime, this.chunk);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return 0;
      throw error;
    }
  }
}

/** Its id is 0, which is always accepted. */
function headerOf(kind: number): Buffer {
  const header = Buffer.alloc(Header.size);
  header.writeUInt32LE(kind, Header.kind);
  return header;
}
