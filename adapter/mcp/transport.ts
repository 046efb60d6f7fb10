import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { rpcNotes } from '../errors/mcp';
import { limits, nestsTooDeeply } from '../wire/limits';

function asMessage(json: unknown): JSONRPCMessage | undefined {
  try {
    return parseJSONRPCMessage(json);
  } catch {
    return undefined;
  }
}

/** One message a line, on stdin and stdout. The SDK's own transport leaves a malformed one unanswered. */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private parts: Buffer[] = [];
  private length = 0;

  start(): Promise<void> {
    process.stdin.on('data', this.read);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  close(): Promise<void> {
    process.stdin.off('data', this.read);
    this.onclose?.();
    return Promise.resolve();
  }

  private readonly read = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      this.keep(chunk.subarray(start, end));
      const line = Buffer.concat(this.parts).toString();
      [this.parts, this.length, start] = [[], 0, end + 1];
      if (line.trim()) this.accept(line);
    }
    this.keep(chunk.subarray(start));
  };

  /** A line is refused as soon as it passes the limit, and the rest of it is dropped. */
  private keep(part: Buffer): void {
    if (this.length > limits.messageBytes) return;
    this.length += part.length;
    this.parts.push(part);
    if (this.length <= limits.messageBytes) return;
    this.parts = [];
    this.refuse(INVALID_REQUEST, rpcNotes.tooLarge(limits.messageBytes));
  }

  private accept(line: string): void {
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      return this.refuse(PARSE_ERROR, rpcNotes.notJson);
    }
    if (nestsTooDeeply(json)) return this.refuse(INVALID_REQUEST, rpcNotes.tooDeep(limits.messageDepth), json);
    const message = asMessage(json);
    if (message) this.onmessage?.(message);
    else this.refuse(INVALID_REQUEST, rpcNotes.notRpc, json);
  }

  private refuse(code: number, message: string, request?: unknown): void {
    const given = (request as { id?: unknown } | null | undefined)?.id;
    const id = typeof given === 'string' || typeof given === 'number' ? given : null;
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })}\n`);
  }
}
