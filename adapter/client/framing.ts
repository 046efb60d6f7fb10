import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { malformedMessage } from '../errors/client';

const headerEnd = '\r\n\r\n';
const excerptLength = 200;

export function frame(message: object): string {
  const json = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(json)}${headerEnd}${json}`;
}

/** Cuts a stream of bytes into DAP messages, wherever its chunks happen to end. */
export class MessageReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private bodyLength: number | undefined;

  *read(chunk: Buffer): Generator<Dap.ProtocolMessage> {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (true) {
      this.bodyLength ??= this.takeHeader();
      if (this.bodyLength === undefined || this.buffered < this.bodyLength) return;
      const body = this.take(this.bodyLength);
      this.bodyLength = undefined;
      yield parse(body);
    }
  }

  private takeHeader(): number | undefined {
    const end = this.joined().indexOf(headerEnd);
    if (end < 0) return undefined;
    const header = this.take(end + headerEnd.length);
    const length = /^Content-Length: *(\d+)\r$/im.exec(header)?.[1];
    if (length === undefined) throw malformedMessage(header.slice(0, excerptLength));
    return Number(length);
  }

  private take(length: number): string {
    const bytes = this.joined();
    this.chunks = [bytes.subarray(length)];
    this.buffered -= length;
    return bytes.toString('utf8', 0, length);
  }

  private joined(): Buffer {
    const [first] = this.chunks;
    const bytes = first && this.chunks.length === 1 ? first : Buffer.concat(this.chunks);
    this.chunks = [bytes];
    return bytes;
  }
}

function parse(body: string): Dap.ProtocolMessage {
  try {
    return JSON.parse(body) as Dap.ProtocolMessage;
  } catch {
    throw malformedMessage(body.slice(0, excerptLength));
  }
}
