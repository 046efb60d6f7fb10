import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterTest } from './cleanup';

export type Answer = (response: http.ServerResponse, request: http.IncomingMessage) => void;

export const withStatus =
  (status: number, headers: http.OutgoingHttpHeaders = {}): Answer =>
  (response) =>
    response.writeHead(status, headers).end();

export const withBody =
  (body: Buffer | string): Answer =>
  (response) =>
    response.end(body);

/** An HTTP server on loopback that remembers its requests. It is closed with its test. */
export class WebServer {
  readonly requests: { path: string; headers: http.IncomingHttpHeaders }[] = [];
  readonly routes = new Map<string, Answer>();
  otherwise = withStatus(404);
  readonly listener = http.createServer((request, response) => {
    const path = request.url ?? '';
    this.requests.push({ path, headers: request.headers });
    (this.routes.get(path) ?? this.otherwise)(response, request);
  });
  url = '';

  async start(): Promise<this> {
    await once(this.listener.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
    afterTest(() => this.listener.close().closeAllConnections());
    return this;
  }

  requestsFor(part: string): WebServer['requests'] {
    return this.requests.filter(({ path }) => path.includes(part));
  }
}

/** For a test that downloads in its own process. No proxy of the developer's may come between. */
export async function serveDirectly(body: string): Promise<WebServer> {
  const { env } = process;
  process.env = { ...env, no_proxy: '*' };
  afterTest(() => (process.env = env));
  const server = await new WebServer().start();
  server.otherwise = withBody(body);
  return server;
}
