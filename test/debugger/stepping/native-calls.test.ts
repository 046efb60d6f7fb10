import assert from 'node:assert/strict';
import { debug } from '../../support';
import { needsAid } from '../../support/aids';

describe('a step from a native call of precompiled code', () => {
  it("comes to the user's code, while other threads pass that call under collections", async function () {
    needsAid(this, 'lookupPatch');
    // Without tiers, the precompiled code is never replaced.
    const launch = { env: { DOTNET_TieredCompilation: '0' } };
    const program = await debug('stepping/Waiters', { launch, breakAt: 'ready' });
    const { threads } = await program.client.request('threads', {});
    const threadId = Number(threads.find(({ name }) => name.includes('waiter'))?.id);
    await program.client.request('next', { threadId });
    await program.nextStop();
    assert.deepEqual([program.stopped.reason, program.stopped.threadId, program.marker], ['step', threadId, 'woken']);
    assert.equal(await program.runToEnd(), 0);
  });
});
