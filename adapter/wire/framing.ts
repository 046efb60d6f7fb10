import type { DebugProtocol as Dap } from '@vscode/debugprotocol';

const headerEnd = '\r\n\r\n';
const longestHeader = 64 * 1024;
const excerptLength = 200;

export function frame(message: object): string {
  const json = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(json)}${headerEnd}${json}`;
}

/** A string that is encoded already, as pieces of what JSON has between the quotes. */
export class EncodedText {
  constructor(readonly pieces: readonly Uint8Array[]) {}

  toJSON(): string {
    return JSON.parse(`"${Buffer.concat(this.pieces).toString()}"`) as string;
  }
}

/** As `frame`, but a body's `result` that is an `EncodedText` is not copied. */
export function frameInPieces(message: object): (string | Uint8Array)[] {
  const { body } = message as { body?: { result?: unknown } };
  if (!(body?.result instanceof EncodedText)) return [frame(message)];
  const { result, ...others } = body;
  // These are the last properties, so the text goes between the last two quotes.
  const envelope = Object.fromEntries(Object.entries(message).filter(([key]) => key !== 'body'));
  const json = JSON.stringify({ ...envelope, body: { ...others, result: '' } });
  const end = json.lastIndexOf('"');
  const length = result.pieces.reduce((sum, piece) => sum + piece.length, Buffer.byteLength(json));
  return [`Content-Length: ${length}${headerEnd}${json.slice(0, end)}`, ...result.pieces, json.slice(end)];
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
    if (this.buffered === 0) this.chunks = [];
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
