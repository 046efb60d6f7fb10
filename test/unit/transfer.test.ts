import assert from 'node:assert/strict';
import type { Socket } from 'node:net';
import { transfer } from '../../adapter/symbols/http/transfer';
import { serveDirectly, type WebServer } from '../support/web-server';

describe('a download', () => {
  let server: WebServer;
  beforeEach(async () => (server = await serveDirectly('whole')));

  const get = async (file: string, onProgress = (): unknown => undefined) => {
    const order = { url: server.url + file, headers: {}, privateHeaders: {}, rules: {}, seconds: 3600, megabytes: 1 };
    return (await transfer(order, onProgress)).kind;
  };

  it('is not sent again when a connection that was used before breaks in the middle of its answer', async () => {
    let socket: Socket | undefined;
    server.routes.set('/broken', (response, request) => {
      socket = request.socket;
      response.write('half');
    });

    assert.equal(await get('/first'), 'body');
    assert.equal(await get('/broken', () => socket?.resetAndDestroy()), 'failed');
    assert.equal(await get('/last'), 'body');
    assert.equal(server.requestsFor('/broken').length, 1);
  });

  it('is sent again when a connection that was used before is closed with no answer', async () => {
    server.routes.set('/stale', (_, { socket }) => {
      server.routes.delete('/stale');
      socket.resetAndDestroy();
    });

    assert.equal(await get('/first'), 'body');
    assert.equal(await get('/stale'), 'body');
    assert.equal(server.requestsFor('/stale').length, 2);
  });
});
