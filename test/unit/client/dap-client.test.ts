import fc from 'fast-check';
import assert from 'node:assert/strict';
import path from 'node:path';
import { type AdapterOptions, DapClient } from '../../../adapter/client/dap-client';
import { frame, MessageReader } from '../../../adapter/wire/framing';
import { afterTest } from '../../support';

function connect(options?: Partial<AdapterOptions>) {
  const client = new DapClient({ script: path.join(__dirname, 'scripted-adapter.mjs'), ...options });
  afterTest(() => client.close());
  const tell = async (expression: string, signal?: AbortSignal) =>
    (await client.request('evaluate', { expression }, signal)).result;
  return { client, tell };
}

describe('the DAP client', () => {
  it('reads the same messages wherever the stream is cut', () => {
    const messages = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }) }, { noNullPrototype: true }));
    fc.assert(
      fc.property(messages, fc.integer({ min: 1, max: 80 }), (sent, size) => {
        const bytes = Buffer.from(sent.map(frame).join(''));
        const reader = new MessageReader();
        const received = [];
        for (let at = 0; at < bytes.length; at += size) received.push(...reader.read(bytes.subarray(at, at + size)));
        assert.deepEqual(received, sent);
      }),
    );
  });

  it("rejects a refused request in the adapter's words, and carries on", async () => {
    const { tell } = connect();
    await assert.rejects(tell('refuse No such {thing}.'), { name: 'Refusal', message: 'No such {thing}.' });
    assert.equal(await tell('echo grüß 😀'), 'grüß 😀');
  });

  it('cancels one request while answering others', async () => {
    const { tell } = connect();
    const cancellation = new AbortController();
    const held = tell('hold', cancellation.signal);
    assert.equal(await tell('echo first'), 'first');
    cancellation.abort();
    await assert.rejects(held, { message: 'cancelled' });
  });

  it('keeps every event for a reader that comes to them after the adapter has gone', async () => {
    const { client, tell } = connect();
    const events = client.events();
    await tell('count 5000');
    await client.close();
    const outputs = [];
    for await (const { event, body } of events) if (event === 'output') outputs.push(Number(body.output));
    assert.deepEqual(outputs, [...Array(5000).keys()]);
  });

  it("answers the adapter's requests, and refuses those that it has no handler for", async () => {
    const { tell } = connect({ reverseRequests: { runInTerminal: ({ args }) => ({ processId: args.length }) } });
    assert.equal(await tell('ask runInTerminal'), '{"processId":1}');
    assert.match(await tell('ask startDebugging'), /does not support startDebugging/);
  });

  it('fails pending and later requests with the last words of an adapter that dies', async () => {
    const { tell } = connect();
    const lastWords = /exited with code 3.*\nOut of cheese/;
    await Promise.all([assert.rejects(tell('hold'), lastWords), assert.rejects(tell('die Out of cheese'), lastWords)]);
    await assert.rejects(tell('echo anyone'), lastWords);
  });

  it('gives up on an adapter that writes something other than DAP', async () => {
    await assert.rejects(connect().tell('garble'), /not a DAP message: "Hello/);
  });

  it('says so when the adapter cannot be started', async () => {
    await assert.rejects(connect({ cwd: '/no/such/folder' }).tell('echo'), /could not be run/);
  });
});
