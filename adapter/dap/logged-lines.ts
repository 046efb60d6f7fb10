import { receiveMessageOnPort } from 'node:worker_threads';
import type { EngineEvent } from '../engine/messages/events';
import { LineBuffer } from '../engine/messages/line-buffer';
import type { EngineThread } from '../engine/messages/requests';

/** Lines that follow each other closely go out together, so that the client is not woken for each. */
const gatheringMs = 25;

/** The logged lines that the engine does not wait for. engine/outbox.ts says why they keep their order. */
export class LoggedLines {
  private readonly buffer: LineBuffer;
  private isSending = false;

  constructor(
    private readonly thread: EngineThread,
    private readonly send: (lines: EngineEvent[]) => void,
  ) {
    this.buffer = new LineBuffer(thread.shared.lines);
    this.listen();
  }

  /** To be called before anything is sent that may have happened later. */
  flush(): void {
    if (this.isSending) return;
    const lines = this.buffer.takeAll();
    this.isSending = true;
    try {
      if (lines.length > 0) this.send(lines);
    } finally {
      this.isSending = false;
    }
  }

  private listen(): void {
    const { lines: port } = this.thread;
    port.once('message', () => {
      while (receiveMessageOnPort(port));
      this.flush();
      setTimeout(() => this.listen(), gatheringMs);
    });
  }
}
