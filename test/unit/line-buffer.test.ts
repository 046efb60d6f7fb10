import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { LineBuffer } from '../../adapter/engine/messages/line-buffer';

const lineOf = (text: string) => ({ kind: 'output', source: 'logpoint', text }) as const;

describe('the buffer of logged lines', () => {
  it('keeps any text, and refuses a line that does not fit whole', () => {
    const buffer = new LineBuffer(new SharedArrayBuffer(200));
    const lines = [lineOf('],"\n\0'), lineOf('日本 😀 \ud800')];
    const places = [...lines, lineOf('é'.repeat(30))].map((line) => buffer.append(line));
    assert.deepEqual(places, ['first', 'further', 'full']);
    assert.deepEqual([buffer.takeAll(), buffer.takeAll()], [lines, []]);
  });

  it('loses and repeats none while another thread appends', async () => {
    const [memory, count] = [new SharedArrayBuffer(2 ** 16), 50_000];
    const appending = `
      require('tsx/cjs');
      const { file, memory, count } = require('node:worker_threads').workerData;
      const buffer = new (require(file).LineBuffer)(memory);
      for (let text = 0; text < count; text++) while (buffer.append({ text }) === 'full');`;
    const file = require.resolve('../../adapter/engine/messages/line-buffer');
    const ended = once(new Worker(appending, { eval: true, workerData: { file, memory, count } }), 'exit');
    const buffer = new LineBuffer(memory);
    const taken = [];
    for (let isOver = false; !isOver;) {
      isOver = await Promise.race([ended.then(() => true), new Promise<boolean>((go) => setImmediate(go, false))]);
      taken.push(...buffer.takeAll());
    }
    assert.deepEqual(
      taken,
      Array.from({ length: count }, (_, text) => ({ text })),
    );
  });
});
