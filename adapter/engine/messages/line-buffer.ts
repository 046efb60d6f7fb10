import type { EngineEvent } from './events';

const headerSize = Int32Array.BYTES_PER_ELEMENT;

/**
 * Logged lines in memory that both threads see, since each message on a port wakes its receiver. The worker only
 * appends, and the main thread only takes all. Each then sets the length, and starts over if the other has changed it.
 */
export class LineBuffer {
  private readonly length: Int32Array;
  private readonly bytes: Buffer;

  constructor(memory: SharedArrayBuffer) {
    this.length = new Int32Array(memory, 0, 1);
    this.bytes = Buffer.from(memory, headerSize);
  }

  append(line: EngineEvent): 'first' | 'further' | 'full' {
    const text = `,${JSON.stringify(line)}`;
    const size = Buffer.byteLength(text);
    for (;;) {
      const start = Atomics.load(this.length, 0);
      if (start + size > this.bytes.length) return 'full';
      this.bytes.write(text, start);
      if (Atomics.compareExchange(this.length, 0, start, start + size) === start) return start ? 'further' : 'first';
    }
  }

  takeAll(): EngineEvent[] {
    for (let end; (end = Atomics.load(this.length, 0)) > 0;) {
      const text = this.bytes.toString('utf8', 1, end);
      if (Atomics.compareExchange(this.length, 0, end, 0) === end) return JSON.parse(`[${text}]`) as EngineEvent[];
    }
    return [];
  }
}
