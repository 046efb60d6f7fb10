import assert from 'node:assert/strict';
import path from 'node:path';
import { compile, type Program } from '../../support';
import { runEngineScript } from '../../support/engine-script';
import { attachTo, runUndebugged } from '../../support/undebugged';
import type { View } from './read-only-inspector';

const watches = ['left * 2', 'order.Total', 'order.Prices[^1]', 'Stock["tea"]', 'turn', '$"{order.Customer}: {left}"'];
const needsFuncEval = 'order.Ring()';

async function viewInSession(program: Program): Promise<View> {
  const { client } = program;
  await program.pause();
  const { threads } = await client.request('threads', {});
  const stack = await program.stack({ threadId: threads.find(({ name }) => name === 'Worker')?.id });
  const frames: View['frames'] = [];
  for (const { id, name, line } of stack) {
    const [scope] = (await client.request('scopes', { frameId: id })).scopes;
    const variables = scope ? await program.expand(scope) : [];
    frames.push({ name, line, locals: Object.fromEntries(variables.map(({ name, value }) => [name, value])) });
  }
  const frameId = stack.find(({ name }) => name.includes('Park'))?.id;
  const shown: View['watches'] = {};
  for (const expression of watches)
    shown[expression] = (await client.request('evaluate', { expression, frameId, context: 'watch' })).result;
  const { modules } = await client.request('modules', {});
  const namesOf = (all: { name: string }[]) => all.map(({ name }) => name).sort();
  return { modules: namesOf(modules), threads: namesOf(threads), frames, watches: shown };
}

const viewThroughReadOnlyHost = (pid: number): Promise<View> =>
  runEngineScript(path.join(__dirname, 'read-only-inspector.ts'), [String(pid), 'Worker', ...watches, needsFuncEval]);

describe('a host without live control', () => {
  it('shows the modules, threads, stack, locals and watches of an ordinary session, and refuses a func-eval', async () => {
    const fixture = await compile('Parked');
    // The thread for tiered compilation comes and goes by the clock.
    const parked = await runUndebugged(fixture.dll, [], { DOTNET_TieredCompilation: '0' });
    const program = await attachTo(parked.pid, fixture, []);
    const expected = await viewInSession(program);
    await program.client.request('disconnect', {});
    await parked.assertBeats();

    const view = await viewThroughReadOnlyHost(parked.pid);
    const { [needsFuncEval]: refusal, ...interpreted } = view.watches;
    assert.deepEqual({ ...view, watches: interpreted }, expected);
    assert.deepEqual(Object.values(interpreted), ['8', '12', '5', '7', '9', '"Ada: 4"']);
    assert.equal(view.frames.find(({ name }) => name.includes('PrintAsync'))?.locals.copies, '2');
    assert.match(refusal, /can only be read/);
    await parked.assertBeats();
  });
});
