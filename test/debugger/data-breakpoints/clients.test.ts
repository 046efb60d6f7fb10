import assert from 'node:assert/strict';
import { initialize } from '../../../adapter/client/start-up';
import { compile, debug } from '../../support';
import { Agent, at } from '../../support/agent';
import { watch } from '../../support/data-breakpoints';
import { Program } from '../../support/program';

describe('data breakpoints', () => {
  it('are set by an agent, by expression at a stop and by name before a launch', async () => {
    const lives = await compile('data-breakpoints/Lives');
    const agent = await Agent.connect();
    const ahead = await agent.call('debug_set_breakpoint', { expression: 'Item.Label' });
    await agent.call('debug_launch', { program: lives.dll, breakpoints: [at(lives, 'first')] });
    assert.match(await agent.refusal('debug_set_breakpoint', { expression: 'item.Doubled' }), /is computed/);
    const set = await agent.call('debug_set_breakpoint', { expression: 'item.Count', condition: '$new > 1' });
    assert.deepEqual([set.expression, set.verified], ['item.Count', true]);

    const { reason, description, location } = await agent.call('debug_continue');
    assert.deepEqual(
      [reason, description, location.line],
      ['data breakpoint', 'item.Count changed from 1 to 2.', lives.marker('second').line],
    );
    assert.deepEqual((await agent.call('debug_remove_breakpoint', { expression: 'item.Count' })).removed, [set.id]);
    assert.match((await agent.call('debug_continue')).description, /^Item\.Label changed from null to "a" in /);
    await agent.call('debug_remove_breakpoint', { id: ahead.id });
    await agent.call('debug_set_breakpoint', { expression: 'item.Password' });
    const secret = await agent.call('debug_continue');
    assert.equal(secret.description, 'item.Password changed from "[hidden]" to "[hidden]".');
    const shown = [secret.locals, secret.output, await agent.call('debug_evaluate', { expression: '$old' })];
    assert.doesNotMatch(JSON.stringify(shown), /sesame|opened/);
    assert.equal((await agent.call('debug_continue')).state, 'exited');
  });

  it('belong to the client that has set them, and leave with it', async () => {
    const host = await debug('data-breakpoints/Lives', { breakAt: 'first' });
    const guest = new Program(host.fixture);
    await (await initialize(guest.client, {})).start('attach', { processId: host.pid }, () => Promise.resolve());
    await guest.nextStop();
    const [{ id }] = await watch(guest, 'item.Count');
    await watch(host, 'item.Label');
    assert.deepEqual((await host.continue()).hitBreakpointIds, []);
    assert.deepEqual([(await guest.nextStop()).hitBreakpointIds, guest.marker], [[id], 'first']);
    await guest.client.request('disconnect', {});
    await host.waitForOutput(/has left/);
    assert.equal((await host.continue()).description, 'item.Label changed from null to "a".');
  });
});
