// A failed `Debug.Assert` logs a report and then calls `Debugger.Break`. By then its arguments are optimized away.
import { callsIn, wholeRange } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import type { Thread } from '../../target/thread';
import { reportsAssertion } from '../stacks/failure-site';

const reportPattern = /^.*Assert.*\n.*Short ?Message.*\n([^]*?)\n.*Long ?Message.*\n([^]*?)\n(?: +at |\n?$)/i;

const callsBreak = (frame: Frame): boolean =>
  callsIn(frame.module, frame.definition, wholeRange(frame)).some(({ name }) => name === 'Break');

export class Assertions {
  /** By thread, where the last that it logged was a report. */
  private readonly messages = new Map<number, string>();

  logged(threadId: number, text: string): void {
    const parts = reportPattern.exec(text.replaceAll('\r\n', '\n'))?.slice(1);
    if (parts) this.messages.set(threadId, parts.filter(Boolean).join('\n'));
    else this.messages.delete(threadId);
  }

  /** For a thread that has called `Debugger.Break`: the message, which may be empty, if an assertion made the call. */
  takeFailure({ id, top }: Thread): string | undefined {
    const message = this.messages.get(id);
    this.messages.delete(id);
    if (!top) return undefined;
    if (reportsAssertion(top)) return message ?? '';
    // Tail calls can leave no frame of the framework's.
    return callsBreak(top) ? undefined : message;
  }
}
