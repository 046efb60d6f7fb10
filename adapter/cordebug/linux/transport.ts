// The few messages of the runtime's own transport that it takes to detach without the debugging library, which cannot
// take over a session that another process began. They are private to the runtime, so only known versions get them.
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import path from 'node:path';
import { addon } from '../addon';
import { debuggingLibrary, findRuntime } from './find-runtime';
import { isAsleep, isFrozen, isRunning, type SystemProcess, threadIdsOf } from './processes';

const knownVersions = [8, 9, 10];
const versionStride = 16_384;

/** A message is a header and then its data, which for an event is the event. An id of 0 is always accepted. */
const Header = { size: 48, kind: 0, dataSize: 4, eventType: 28 };
const MessageKind = { closeSession: 4, event: 5 };
const Event = { size: 64, type: 8, pid: 12 };
const EventType = {
  held: 0x102,
  threadStatesSet: 0x124,
  hold: 0x200,
  detach: 0x22f,
  /** With all its arguments 0: every thread may run. */
  setThreadStates: 0x232,
};

const pollMs = 10;
/** In polls. */
const Limit = { quiet: 30, busy: 1000, answer: 1000 };

export interface Pipes {
  toRuntime: number;
  fromRuntime: number;
}

/** The version lies near the end of the file, and to read all of that would delay every start. */
function isKnownLibrary(folder: string): boolean {
  const file = openSync(path.join(folder, debuggingLibrary), 'r');
  try {
    const chunk = Buffer.allocUnsafe(2 * versionStride);
    for (let end = fstatSync(file).size; end > 0; end -= versionStride) {
      const count = readSync(file, chunk, 0, chunk.length, Math.max(0, end - versionStride));
      const major = /@\(#\)Version (\d+)\./.exec(chunk.toString('latin1', 0, count))?.[1];
      if (major) return knownVersions.includes(Number(major));
    }
    return false;
  } finally {
    closeSync(file);
  }
}

export const speaksKnownTransport = (pid: number): boolean => isKnownLibrary(findRuntime(pid).libraryFolder);

/** Sees to it that this process, whenever it dies, leaves no half of a message. The folder's library must be loaded. */
export function sendWholeMessages(libraryFolder: string): void {
  if (isKnownLibrary(libraryFolder)) addon().joinMessages(debuggingLibrary, Header.size, Header.dataSize);
}

/** The runtime removes breakpoints and steps itself, and can be attached to again. This blocks until then. */
export function detachAbandoned(target: SystemProcess, pipes: Pipes): void {
  if (!isRunning(target)) return;
  const transport = new Transport(target, pipes);
  transport.discardUnread();
  addon().whileInterrupting(target.pid, Int32Array.from(threadIdsOf(target.pid)), () => transport.hold());
  transport.ask(EventType.setThreadStates, EventType.threadStatesSet);
  transport.ask(EventType.detach, EventType.detach);
  transport.close();
}

class Transport {
  private readonly chunk = Buffer.alloc(65_536);
  private readonly sleeper = new Int32Array(new SharedArrayBuffer(4));
  private unread = Buffer.alloc(0);

  constructor(
    private readonly target: SystemProcess,
    private readonly pipes: Pipes,
  ) {}

  discardUnread(): void {
    while (this.read() > 0);
  }

  /** A runtime that is held already gives no answer. That shows in its threads, which all stay asleep. */
  hold(): void {
    const { pid } = this.target;
    this.sendEvent(EventType.hold);
    let quiet = 0;
    this.waitFor(EventType.held, Limit.busy, () => {
      quiet = threadIdsOf(pid).every((id) => isAsleep(pid, id)) ? quiet + 1 : 0;
      return quiet > Limit.quiet;
    });
  }

  ask(request: number, answer: number): void {
    this.sendEvent(request);
    this.waitFor(answer, Limit.answer);
  }

  close(): void {
    this.send(MessageKind.closeSession, Buffer.alloc(0), 0);
  }

  private sendEvent(type: number): void {
    const event = Buffer.alloc(Event.size);
    event.writeUInt32LE(type, Event.type);
    event.writeUInt32LE(this.target.pid, Event.pid);
    this.send(MessageKind.event, event, type);
  }

  private send(kind: number, data: Buffer, eventType: number): void {
    const header = Buffer.alloc(Header.size);
    header.writeUInt32LE(kind, Header.kind);
    header.writeUInt32LE(data.length, Header.dataSize);
    header.writeUInt32LE(eventType, Header.eventType);
    if (isRunning(this.target)) writeSync(this.pipes.toRuntime, Buffer.concat([header, data]));
  }

  /** The time for which the program is frozen does not count. */
  private waitFor(eventType: number, polls: number, isEnough = (): boolean => false): void {
    while (polls > 0 && isRunning(this.target) && !this.hasReceived(eventType)) {
      const frozen = isFrozen(this.target.pid);
      if (!frozen && isEnough()) return;
      if (!frozen) polls--;
      Atomics.wait(this.sleeper, 0, 0, frozen ? 20 * pollMs : pollMs);
    }
  }

  /** The debugger may have died with a message half read, so a header is looked for at every offset. */
  private hasReceived(eventType: number): boolean {
    for (let count; (count = this.read()) > 0;) {
      this.unread = Buffer.concat([this.unread, this.chunk.subarray(0, count)]);
    }
    while (this.unread.length >= Header.size) {
      const header = this.unread;
      this.unread = header.subarray(1);
      const isEvent = header.readUInt32LE(Header.kind) === MessageKind.event;
      if (isEvent && header.readUInt32LE(Header.eventType) === eventType) return true;
    }
    return false;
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
