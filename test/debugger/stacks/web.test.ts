import assert from 'node:assert/strict';
import { start } from '../../support';
import { belowLabel, localsOf, outline } from './outline';

describe('the stack in an ASP.NET Core handler', () => {
  it('goes up through the middleware from three awaits deep', async () => {
    const launch = { args: ['--urls', 'http://127.0.0.1:0'] };
    const program = await start('stacks/Web', { compile: { aspNet: true }, breakAt: 'query', launch });
    const [, address] = /listening on (.*)\.\n/.exec(await program.waitForOutput(/listening on .*\.\n/)) ?? [];
    const response = fetch(`${address}/orders/42`);
    await program.nextStop();

    const own = belowLabel(await program.stack()).filter(({ source }) => source);
    assert.deepEqual(outline(program, own), ['load', 'describe', 'handler', 'auditing', 'inline-middleware']);
    assert.equal((await localsOf(program, own[4])).started, '"/orders/42"');
    const framework = belowLabel(await program.stack()).filter(({ presentationHint }) => presentationHint === 'subtle');
    assert.ok(framework.some(({ name }) => name === '[External Code] StatusCodePagesMiddleware.Invoke'));
    for (const { name } of framework) assert.match(name, /^\[External Code\]/);
    const all = belowLabel(await program.stack({ format: { includeAll: true } })).map(({ name }) => name);
    assert.match(all.join('\n'), /Auditing\.InvokeAsync.*\n.*StatusCodePagesMiddleware\.Invoke\(/);
    assert.doesNotMatch(all.join('\n'), /MoveNext|d__|<>c|g__/);

    const { chains } = await program.client.request('sharpstep/tasks', {});
    const served = chains.filter(({ stackFrames }) => outline(program, stackFrames).includes('serving'));
    assert.deepEqual(
      served.map(({ isUserCode }) => isUserCode),
      [true],
    );
    assert.equal(chains.at(-1)?.isUserCode, false);

    await program.resume();
    assert.equal(await (await response).text(), 'order 42');
  });
});
