import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { asFailure } from '../../errors/failure';
import { transferNotes } from '../../errors/symbols';
import type { SymbolOptions } from '../options';
import type { Reporter } from '../report';
import type { Numbered, Order, Received, Result } from './messages';

type Answer = Received | Result<Uint8Array>;

/** `$NAME`, `${NAME}` or `${env:NAME}`. */
const variablePattern = /\$(?:\{(?:env:)?(\w+)\}|([A-Za-z_]\w*))/g;

/** The engine's end of the thread that downloads, which starts with the first download. */
export class Downloads {
  private thread: Worker | undefined;
  private readonly listeners = new Map<number, (answer: Answer) => void>();
  private lastId = 0;

  constructor(
    private readonly options: SymbolOptions,
    private readonly reporter: Reporter,
  ) {}

  /** Reports its progress under `name`. Never rejects. */
  get(
    name: string,
    url: URL,
    { headers = {}, rules = {}, isUntrusted }: Partial<Pick<Order, 'headers' | 'rules' | 'isUntrusted'>>,
  ): Promise<Result> {
    const privateHeaders = this.headersFor(url);
    if (typeof privateHeaders === 'string') return Promise.resolve({ kind: 'unreachable', reason: privateHeaders });
    const id = ++this.lastId;
    const progressId = `download-${id}`;
    const order: Order = { url: url.href, headers, privateHeaders, rules, isUntrusted, ...this.options.limits };
    this.reporter.progress({ id: progressId, title: `Downloading ${name}`, message: url.host });
    (this.thread ??= this.startThread()).postMessage({ id, message: order } satisfies Numbered<Order>);
    return new Promise((resolve) => {
      this.listeners.set(id, (answer) => {
        if (answer.kind === 'progress') {
          const percentage = answer.total && Math.floor((100 * answer.bytes) / answer.total);
          return this.reporter.progress({
            id: progressId,
            message: `${Math.ceil(answer.bytes / 1024)} KB`,
            percentage,
          });
        }
        this.listeners.delete(id);
        this.reporter.progress({ id: progressId, done: true });
        if (answer.kind !== 'body') return resolve(answer);
        const { buffer, byteOffset, byteLength } = answer.bytes;
        resolve({ kind: 'body', bytes: Buffer.from(buffer, byteOffset, byteLength) });
      });
    });
  }

  /** With the variables filled in, or why that cannot be done. */
  headersFor({ origin }: URL): Record<string, string> | string {
    let problem: string | undefined;
    const entries = Object.entries(this.options.headers.get(origin) ?? {}).map(([header, template]) => {
      const value = template.replace(variablePattern, (_, braced: string | undefined, bare: string) => {
        const text = process.env[braced ?? bare];
        if (!text) problem ??= transferNotes.variableUnset(header, braced ?? bare);
        return text?.trim() ?? '';
      });
      return [header, value] as const;
    });
    return problem ?? Object.fromEntries(entries);
  }

  private startThread(): Worker {
    return new Worker(path.join(__dirname, 'downloads.js'))
      .on('message', ({ id, message }: Numbered<Answer>) => this.listeners.get(id)?.(message))
      .on('error', (error) => {
        this.thread = undefined;
        for (const listener of this.listeners.values()) listener({ kind: 'failed', reason: asFailure(error).message });
      });
  }
}
