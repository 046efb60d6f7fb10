import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { version } from '../../../package.json';
import { codeOf, transferNotes } from '../../errors/symbols';
import { isAllowed } from '../wildcard';
import type { Order, Received, Result } from './messages';
import { webUrl } from './url';

const redirects = [301, 302, 303, 307, 308];
const passingFaults = [408, 500, 502, 503, 504];
const retryDelaysMs = [100, 400];
const maxRedirects = 10;
const progressIntervalMs = 100;
const longestTimerMs = 2 ** 31 - 1;

/** `Retry-After` is seconds or a date. A date is by the server's clock, which may differ from ours. */
function waitAskedBy({ statusCode, headers }: http.IncomingMessage): number | undefined {
  const { 'retry-after': after, date = '' } = headers;
  if (after === undefined || statusCode === 404) return undefined;
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - (Date.parse(date) || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** One download, with its redirects and retries, all within one time limit. */
export class Transfer {
  private readonly deadline: AbortSignal;
  private hasConnected = false;

  constructor(
    private readonly order: Order,
    private readonly onProgress: (progress: Received) => void,
  ) {
    this.deadline = AbortSignal.timeout(Math.min(Math.ceil(order.seconds * 1000), longestTimerMs));
    // Each redirect and retry listens to it.
    setMaxListeners(0, this.deadline);
  }

  /** Never rejects. */
  async run(): Promise<Result> {
    try {
      let result = await this.follow();
      for (const pause of retryDelaysMs) {
        if (result.kind !== 'refused' || !passingFaults.includes(result.status) || (result.retryAfterMs ?? 0) > pause)
          break;
        await delay(pause);
        result = await this.follow();
      }
      return result;
    } catch (error) {
      const kind = this.hasConnected ? 'failed' : 'unreachable';
      if (this.deadline.aborted) return { kind, reason: transferNotes.timedOut(this.order.seconds) };
      return { kind, reason: transferNotes[this.hasConnected ? 'broken' : 'unreachable'](codeOf(error)) };
    }
  }

  private async follow(): Promise<Result> {
    let url = new URL(this.order.url);
    let { privateHeaders } = this.order;
    for (let hops = 0; hops <= maxRedirects; hops++) {
      const response = await this.request(url, { ...this.order.headers, ...privateHeaders });
      const { statusCode: status = 0, headers } = response;
      if (status === 200) return this.read(response);
      // Reading a short answer to its end keeps the connection for the next request.
      if (Number(headers['content-length']) < 65_536) response.on('error', () => undefined).resume();
      else response.destroy();
      if (!redirects.includes(status) || headers.location === undefined)
        return { kind: 'refused', status, reason: transferNotes.status(status), retryAfterMs: waitAskedBy(response) };

      const next = webUrl(headers.location, url);
      const dropsTls = url.protocol === 'https:' && next?.protocol === 'http:';
      if (!next || dropsTls || !isAllowed(next.href, this.order.rules))
        return { kind: 'failed', reason: transferNotes.redirectRefused };
      if (next.origin !== url.origin) privateHeaders = {};
      url = next;
    }
    return { kind: 'failed', reason: transferNotes.redirectLoop };
  }

  private request(url: URL, headers: Record<string, string>): Promise<http.IncomingMessage> {
    const isSecure = url.protocol === 'https:';
    const proxy = getProxyForUrl(url.href);
    const agent = proxy ? new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(proxy) : undefined;
    const options = { agent, headers: { 'User-Agent': `Sharpstep/${version}`, ...headers }, signal: this.deadline };
    return new Promise((resolve, reject) => {
      // A request that still waits for a proxy's tunnel does not heed its signal.
      this.deadline.addEventListener('abort', () => reject(new Error('Timed out')));
      let isAnswered = false;
      const request = (isSecure ? https : http).get(url, options, (response) => {
        this.hasConnected = isAnswered = true;
        resolve(response);
      });
      request.on('socket', (socket) => {
        // A plain proxy's socket is connected by the time that it is handed over.
        if (request.reusedSocket || (agent && !isSecure)) this.hasConnected = true;
        else socket.once(isSecure ? 'secureConnect' : 'connect', () => (this.hasConnected = true));
      });
      request.on('error', (error) => {
        // The server may close an idle connection just as it is used again.
        if (!isAnswered && request.reusedSocket && codeOf(error) === 'ECONNRESET') resolve(this.request(url, headers));
        else reject(error);
      });
    });
  }

  private async read(response: http.IncomingMessage): Promise<Result> {
    const limit = this.order.megabytes * 1024 * 1024;
    const tooLarge: Result = { kind: 'failed', reason: transferNotes.tooLarge(this.order.megabytes) };
    const total = Number(response.headers['content-length']) || undefined;
    if (total !== undefined && total > limit) {
      response.destroy();
      return tooLarge;
    }
    const chunks: Buffer[] = [];
    let bytes = 0;
    let reportedAt = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > limit) return tooLarge;
      chunks.push(chunk);
      if (Date.now() - reportedAt < progressIntervalMs) continue;
      reportedAt = Date.now();
      this.onProgress({ kind: 'progress', bytes, total });
    }
    return { kind: 'body', bytes: Buffer.concat(chunks) };
  }
}
