import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import type { EngineEvent } from '../engine/messages/events';

/** Lines that follow each other closely go out together, so that the client is not woken for each. */
const gatheringMs = 25;

/** The logged lines that the engine does not wait for. engine/outbox.ts says why they keep their order. */
export class LoggedLines {
  private isSending = false;

  constructor(
    private readonly port: MessagePort,
    private readonly send: (lines: EngineEvent[]) => void,
  ) {
    this.listen();
  }

  /** To be called before anything is sent that may have happened later. */
  flush(lines: EngineEvent[] = []): void {
    if (this.isSending) return;
    for (let next; (next = receiveMessageOnPort(this.port));) lines.push(next.message as EngineEvent);
    this.isSending = true;
    try {
      if (lines.length > 0) this.send(lines);
    } finally {
      this.isSending = false;
    }
  }

  private listen(): void {
    this.port.once('message', (first: EngineEvent) => {
      this.flush([first]);
      setTimeout(() => this.listen(), gatheringMs);
    });
  }
}
