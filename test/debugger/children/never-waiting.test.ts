import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { initialize } from '../../../adapter/client/start-up';
import { eventually, isRunning, needsGuard, Session, temporaryDirectory } from '../../support';
import { Deferred } from '../../../adapter/launch/deferred';
import { Family } from '../../support/family';

const never = (): Promise<undefined> => new Promise(() => undefined);

/** A child that writes a file, and then starts a child of its own that writes another. */
async function launchWriter(...[options, answer]: [Parameters<typeof Family.launch>[1]?, (() => Promise<undefined>)?]) {
  const file = path.join(temporaryDirectory(), 'mark');
  const family = await Family.launch(['mark', file], options, answer);
  assert.ok(await eventually(() => family.asked.length > 0));
  const pid = family.asked[0].processId as number;
  const assertRunsOn = async () => {
    assert.ok(await eventually(() => fs.existsSync(`${file}.next`)), family.parent.output.console);
    assert.ok(await eventually(() => !isRunning(pid)));
  };
  return { family, file, assertRunsOn };
}

describe('a child process is not left waiting', () => {
  it('if the client lacks startDebugging', async () => {
    const { parent, asked } = await Family.launch(['variables', 'readers'], {
      client: { supportsStartDebuggingRequest: false },
    });
    await parent.waitForOutput('startDebugging');
    await parent.client.request('sharpstep/input', { end: true });
    assert.equal(await parent.runToEnd(), 0);
    assert.equal(parent.output.stdout, '');
    assert.match(
      parent.output.console,
      /^The child process Family \(\d+\) is not debugged: .* startDebugging\b.*\nThe program/,
    );
    assert.deepEqual(asked, []);
  });

  it('if the client refuses', async () => {
    const { parent } = await Family.launch(['series'], {}, () => Promise.reject(new Error('Not today.')));
    assert.equal(await parent.runToEnd(), 0);
    assert.equal(parent.output.stdout, 'one works\ntwo works\n');
    assert.equal(parent.output.console.match(/runs without a debugger\. .*Not today\./g)?.length, 2);
  });

  it('if the client does not answer, and the next does not wait at all', async () => {
    const { parent } = await Family.launch(['series'], {}, never);
    assert.equal(await parent.runToEnd(), 0);
    assert.equal(parent.output.stdout, 'one works\ntwo works\n');
    assert.match(parent.output.console, /has not started a session for it in 10 s\.\n.* is not held at its start/);
  });

  it('if the session ends', async () => {
    const { family, file, assertRunsOn } = await launchWriter({}, never);
    assert.ok(!fs.existsSync(file));
    await family.parent.client.close();
    await assertRunsOn();
  });

  it("if the program's adapter is killed", async () => {
    const { family, assertRunsOn } = await launchWriter({}, never);
    family.parent.client.adapter.kill('SIGKILL');
    await assertRunsOn();
  });

  it('if its own adapter is killed before it has let the child go', async function () {
    needsGuard(this);
    const refusal = new Deferred<undefined>();
    const { family, file, assertRunsOn } = await launchWriter({}, () => refusal.promise);
    const own = new Session();
    await initialize(own.client, {});
    await own.client.request('attach', family.asked[0]);
    assert.ok(!fs.existsSync(file));
    own.client.adapter.kill('SIGKILL');
    assert.ok(await eventually(() => family.asked.length > 1));
    refusal.reject(new Error('No.'));
    await assertRunsOn();
  });

  it('if both adapters are killed while it is stopped', async function () {
    needsGuard(this);
    const { family, assertRunsOn } = await launchWriter({ breakAt: 'write' });
    const child = await family.child(0);
    await child.nextStop();
    for (const { client } of [family.parent, child]) client.adapter.kill('SIGKILL');
    await assertRunsOn();
  });
});
