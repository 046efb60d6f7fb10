// The main thread's end, against a worker that is played here, so that each order of events can be had.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { MessageChannel, type Worker } from 'node:worker_threads';
import { EngineConnection } from '../../adapter/dap/engine-connection';
import { keyOf } from '../../adapter/engine/messages/read-ahead';
import type { RequestMessage, WorkerMessage } from '../../adapter/engine/messages/requests';
import { afterTest } from '../support/cleanup';

const stackOf = (threadId: number) => ({ threadId, start: 0, count: 20, format: {} });
const key = keyOf({ method: 'stack', args: stackOf(7) });
const page = { frames: [{ id: 1, name: 'Main' }] };

function connect() {
  const posted: RequestMessage[] = [];
  const worker = Object.assign(new EventEmitter(), { postMessage: (message: RequestMessage) => posted.push(message) });
  const { port1: lines } = new MessageChannel();
  afterTest(() => lines.close());
  const word = () => new Int32Array(new SharedArrayBuffer(4));
  const shared = {
    taken: word(),
    nativeCalls: word(),
    cancelled: word(),
    delivered: word(),
    lastChange: word(),
    lines: word().buffer,
  };
  const ignore = () => undefined;
  const thread = { worker: worker as unknown as Worker, shared, lines, allowOptimizing: ignore };
  const engine = new EngineConnection(thread, () => Promise.resolve(), ignore, ignore);
  const tell = (message: WorkerMessage) => worker.emit('message', message);
  tell({ kind: 'event', event: { kind: 'stopped', threadId: 7, reason: { kind: 'step' } } });
  return { engine, posted, tell };
}

describe('answers that are read ahead', () => {
  it('settle a question that has crossed them', async () => {
    const { engine, tell } = connect();
    const asked = engine.call('stack', stackOf(7));
    tell({ kind: 'early', key, result: page, after: 0 });
    assert.equal(await asked, page);
  });

  it('are dropped if a change was asked for meanwhile', async () => {
    const { engine, tell } = connect();
    void engine.call('continue', {});
    const asked = engine.call('stack', stackOf(7));
    tell({ kind: 'early', key, result: page, after: 0 });
    tell({ kind: 'failure', id: 2, blame: 'user', message: 'It runs.' });
    await assert.rejects(asked, /It runs/);
  });

  it('are dropped at an event', () => {
    const { engine, posted, tell } = connect();
    tell({ kind: 'early', key, result: page, after: 0 });
    tell({ kind: 'event', event: { kind: 'invalidated', areas: ['stacks'] } });
    void engine.call('stack', stackOf(7));
    assert.equal(posted.length, 1);
  });

  it('are asked for with a step, of the stopped thread alone', async function () {
    if (process.env.SHARPSTEP_FAST_PATHS_OFF) this.skip();
    const { engine, posted, tell } = connect();
    const asked = [engine.call('stack', stackOf(8)), engine.call('stack', stackOf(7))];
    for (const { id } of posted) tell({ kind: 'result', id, result: page });
    await Promise.all(asked);
    void engine.call('step', { kind: 'over', unit: 'statement' });
    assert.deepEqual(posted.at(-1)?.expected?.map(keyOf), [key]);
  });
});
