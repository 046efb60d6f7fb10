import type { DebugProtocol as Dap } from '@vscode/debugprotocol';

const headerEnd = '\r\n\r\n';
const longestHeader = 64 * 1024;
const excerptLength = 200;

export function frame(message: object): string {
  const json = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(json)}${headerEnd}${json}`;
}

/** What came in place of a message. After `too large`, nothing more can be read. */
export class Unreadable {
  readonly excerpt: string;

  constructor(
    readonly flaw: 'no length' | 'not an object' | 'too large',
    text: string,
  ) {
    this.excerpt = text.slice(0, excerptLength);
  }
}

/** Cuts a stream of bytes into DAP messages, wherever its chunks happen to end. */
export class MessageReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private bodyLength: number | undefined;
  private hasGivenUp = false;

  constructor(private readonly longestBody = Infinity) {}

  *read(chunk: Buffer): Generator<Dap.ProtocolMessage | Unreadable> {
    if (this.hasGivenUp) return;
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    while (true) {
      const length = this.bodyLength ?? this.takeHeader();
      if (length instanceof Unreadable) {
        this.hasGivenUp = length.flaw === 'too large';
        yield length;
        if (this.hasGivenUp) return;
        continue;
      }
      this.bodyLength = length;
      if (length === undefined || this.buffered < length) return;
      this.bodyLength = undefined;
      yield parse(this.take(length));
    }
  }

  private takeHeader(): number | Unreadable | undefined {
    const end = this.joined().indexOf(headerEnd);
    if (end < 0)
      return this.buffered > longestHeader ? new Unreadable('too large', this.take(excerptLength)) : undefined;
    const header = this.take(end + headerEnd.length);
    // What is left of a message whose length was wrong or missing may come before the name.
    const length = /Content-Length: *(\d+)\r$/im.exec(header)?.[1];
    if (length === undefined) return new Unreadable('no length', header);
    return Number(length) > this.longestBody ? new Unreadable('too large', header) : Number(length);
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

function parse(body: string): Dap.ProtocolMessage | Unreadable {
  try {
    const message: unknown = JSON.parse(body);
    if (typeof message === 'object' && message !== null) return message as Dap.ProtocolMessage;
  } catch {
    // The parser's own message may quote a secret.
  }
  return new Unreadable('not an object', body);
}
