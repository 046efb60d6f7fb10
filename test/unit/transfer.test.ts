import assert from 'node:assert/strict';
import type { Socket } from 'node:net';
import { Transfer } from '../../adapter/symbols/http/transfer';
import { afterTest } from '../support/cleanup';
import { WebServer, withBody } from '../support/web-server';

describe('a download', () => {
  it('is not sent again when a connection that was used before breaks in the middle of its answer', async () => {
    // No proxy of the developer's may come between.
    const { env } = process;
    process.env = { ...env, no_proxy: '*' };
    afterTest(() => (process.env = env));

    const server = await new WebServer().start();
    let socket: Socket | undefined;
    server.otherwise = withBody('whole');
    server.routes.set('/broken', (response, request) => {
      socket = request.socket;
      response.write('half');
    });
    const get = async (file: string, onProgress = (): unknown => undefined) => {
      const order = { url: server.url + file, headers: {}, privateHeaders: {}, rules: {}, seconds: 3600, megabytes: 1 };
      return (await new Transfer(order, onProgress).run()).kind;
    };

    assert.equal(await get('/first'), 'body');
    assert.equal(await get('/broken', () => socket?.resetAndDestroy()), 'failed');
    assert.equal(await get('/last'), 'body');
    assert.equal(server.requestsFor('/broken').length, 1);
  });
});
