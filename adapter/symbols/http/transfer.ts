import got, {
  type Agents,
  CancelError,
  MaxRedirectsError,
  type Options,
  type PlainResponse,
  RequestError,
  type RetryOptions,
} from 'got';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { version } from '../../../package.json';
import { codeOf, transferNotes } from '../../errors/symbols';
import { isAllowed, isHostAllowed, type UrlRules } from '../wildcard';
import type { Order, Received, Result } from './messages';
import { notPublicCode, publicAddressesOf, publicLookup } from './public-addresses';
import { webUrl } from './url';

const retry: Partial<RetryOptions> = {
  limit: 2,
  statusCodes: [408, 500, 502, 503, 504],
  backoffLimit: 200,
  // A server that asks for a longer wait is skipped until then, so that it delays no other.
  maxRetryAfter: 400,
  // A server may close an idle connection just as it is used again. No other reset is retried.
  errorCodes: ['ECONNRESET'],
  calculateDelay: ({ error: { code, request, response }, computedValue }) =>
    code !== 'ECONNRESET' || (request?.reusedSocket && response?.statusCode !== 200) ? computedValue : 0,
};
const progressIntervalMs = 100;
const longestTimerMs = 2 ** 31 - 1;

/** One download, with its redirects and retries, all within one time limit. Never rejects. */
export async function transfer(order: Order, onProgress: (progress: Received) => void): Promise<Result> {
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(order.seconds * 1000), longestTimerMs));
  const { origin } = new URL(order.url);
  let reportedAt = 0;
  try {
    const download = got(order.url, {
      headers: { 'User-Agent': `Sharpstep/${version}`, ...order.headers, ...order.privateHeaders },
      agent: proxyFor(order.url),
      signal: deadline,
      responseType: 'buffer',
      decompress: false,
      throwHttpErrors: false,
      retry,
      followRedirect: (response) => mayFollow(response, order.rules),
      hooks: {
        // This runs before each redirect and retry too.
        beforeRequest: order.isUntrusted ? [(next) => keepToPublic(next, order.rules)] : [],
        beforeRedirect: [
          (next) => {
            const url = new URL(next.url ?? '');
            next.agent = proxyFor(url.href);
            if (url.origin === origin) return;
            for (const name of Object.keys(order.privateHeaders)) next.headers[name.toLowerCase()] = undefined;
          },
        ],
      },
    });
    const response = await download.on('downloadProgress', ({ transferred: bytes, total }) => {
      if (Math.max(bytes, total ?? 0) > order.megabytes * 1024 * 1024) return download.cancel();
      if (bytes === 0 || Date.now() - reportedAt < progressIntervalMs) return;
      reportedAt = Date.now();
      onProgress({ kind: 'progress', bytes, total });
    });
    const { statusCode: status, headers, body } = response;
    if (status === 200) return { kind: 'body', bytes: body };
    if (status >= 300 && status < 400 && headers.location)
      return { kind: 'failed', reason: transferNotes.redirectRefused };
    return { kind: 'refused', status, reason: transferNotes.status(status), retryAfterMs: waitAskedBy(response) };
  } catch (error) {
    if (error instanceof CancelError) return { kind: 'failed', reason: transferNotes.tooLarge(order.megabytes) };
    if (error instanceof RequestError && error.code === notPublicCode)
      return { kind: 'failed', reason: transferNotes.notPublic(new URL(error.options.url ?? order.url).origin) };
    if (error instanceof MaxRedirectsError) return { kind: 'failed', reason: transferNotes.redirectLoop };
    const kind = error instanceof RequestError && hadConnected(error) ? 'failed' : 'unreachable';
    if (deadline.aborted) return { kind, reason: transferNotes.timedOut(order.seconds) };
    return { kind, reason: transferNotes[kind === 'failed' ? 'broken' : 'unreachable'](codeOf(error)) };
  }
}

/** No look-up is made for an address in a URL, and a proxy makes its own. So the host is also checked beforehand. */
async function keepToPublic(request: Pick<Options, 'url' | 'dnsLookup'>, rules: UrlRules): Promise<void> {
  const url = new URL(request.url ?? '');
  const isAsked = isHostAllowed(url, rules);
  request.dnsLookup = isAsked ? undefined : publicLookup;
  if (!isAsked) await publicAddressesOf(url.hostname);
}

function proxyFor(url: string): Agents {
  const proxy = getProxyForUrl(url);
  return proxy ? { http: new HttpProxyAgent(proxy), https: new HttpsProxyAgent(proxy) } : {};
}

function mayFollow({ url, headers: { location = '' } }: PlainResponse, rules: UrlRules): boolean {
  const next = webUrl(location, new URL(url));
  const dropsTls = url.startsWith('https:') && next?.protocol === 'http:';
  return !!next && !dropsTls && isAllowed(next.href, rules);
}

function hadConnected({ request, timings, options }: RequestError): boolean {
  if (request && (request.response || request.redirectUrls.length > 0)) return true;
  return (String(options.url).startsWith('https:') ? timings?.secureConnect : timings?.connect) !== undefined;
}

/** `Retry-After` is seconds or a date. A date is by the server's clock, which may differ from ours. */
function waitAskedBy({ statusCode, headers }: PlainResponse): number | undefined {
  const { 'retry-after': after, date = '' } = headers;
  if (after === undefined || statusCode === 404) return undefined;
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - (Date.parse(date) || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
