import assert from 'node:assert/strict';
import path from 'node:path';
import { executable, sdkDirectory, sdkRoot } from '../../support/dotnet';
import { Family } from '../../support/family';

describe('child processes', () => {
  it("leaves the children to their sessions when the program's is stopped", async () => {
    const family = await Family.launch(['pool', '1'], { breakAt: 'work' });
    const child = await family.child(0);
    await child.nextStop();
    await family.parent.client.request('terminate', {});
    await family.parent.waitForEvent('terminated');
    assert.doesNotMatch(family.parent.output.console, /stays|seconds/);
    await child.stepOver();
    assert.equal(child.marker, 'worked');
  });

  it("leaves the SDK's tools alone", async () => {
    const compiler = [
      path.join(sdkRoot, executable('dotnet')),
      'exec',
      path.join(sdkDirectory, 'Roslyn/bincore/csc.dll'),
    ];
    const { parent, asked } = await Family.launch(['run', ...compiler, '-version']);
    assert.equal(await parent.runToEnd(), 0);
    assert.match(parent.output.stdout, /^\d+\.\d+/);
    assert.deepEqual(asked, []);
  });

  it('attaches late to a child whose environment was cleared, and says so', async () => {
    const family = await Family.launch(['bare'], { breakAt: 'awaited' });
    const child = await family.child(0);
    await child.nextStop();
    assert.equal(child.marker, 'awaited');
    assert.match(family.parent.output.console, /Family \(\d+\) could not be held at its start/);
    await child.client.close({ terminateDebuggee: true });
    await family.parent.runToEnd();
    assert.equal(family.asked.length, 1);
  });

  it("keeps the program's own profilers", async () => {
    const own = 'missing={11111111-2222-3333-4444-555555555555};';
    const env = { CORECLR_NOTIFICATION_PROFILERS: own, CORECLR_ENABLE_NOTIFICATION_PROFILERS: '1' };
    const family = await Family.launch(['variables', 'pool', '1'], { breakAt: 'work', launch: { env } });
    await (await family.child(0)).nextStop();
    assert.ok(family.parent.output.stdout.includes(`;${own}\n`), family.parent.output.stdout);
  });

  it('names the key once if it is off, and leaves the environment as it is', async () => {
    const { parent, asked } = await Family.launch(['variables', 'shell', 'readers'], {
      launch: { autoAttachChildProcesses: false },
    });
    await parent.waitForOutput('autoAttachChildProcesses');
    await parent.client.request('sharpstep/input', { end: true });
    assert.equal(await parent.runToEnd(), 0);
    assert.equal(parent.output.stdout, '');
    assert.match(
      parent.output.console,
      /^.* Family \(\d+\)\. .*"autoAttachChildProcesses": true\.\nThe program exited.*\n$/,
    );
    assert.deepEqual(asked, []);
  });
});
