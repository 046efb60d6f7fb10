import assert from 'node:assert/strict';
import { Family } from '../../support/family';

describe('child processes', () => {
  it('debugs a child from before its Main, at any depth and through a shell', async () => {
    const family = await Family.launch(['shell', 'pool', '1'], {
      breakAt: ['first', 'worked'],
      launch: { justMyCode: false, env: { SECRET: 'own' } },
    });
    await family.parent.nextStop();
    await family.parent.resume();
    const child = await family.child(0);
    await child.nextStop();
    assert.equal(child.marker, 'first');
    await child.stepOver();
    assert.equal(await child.valueOf('isAttached'), 'true');
    await child.resume();

    const grandchild = await family.child(1);
    await grandchild.nextStop();
    await grandchild.continueTo('worked');
    assert.equal(await grandchild.valueOf('name'), '"w0"');
    await family.parent.waitForOutput('w0 works');
    await grandchild.resume();

    assert.equal(await family.parent.runToEnd(), 0);
    assert.equal(family.parent.output.stdout, 'w0 works\n');
    assert.equal(family.parent.output.console, 'The program exited with code 0.\n');
    assert.deepEqual(grandchild.output, { stdout: '', stderr: '', console: '' });
    const { __parentAdapter, ...keys } = family.asked[1];
    assert.ok(__parentAdapter);
    assert.deepEqual(keys, { justMyCode: false, name: `Family (${grandchild.pid})`, processId: grandchild.pid });
  });

  it('stops in each of ten children that start at once', async () => {
    const family = await Family.launch(['pool', '10'], { breakAt: 'work' });
    const names = Array.from({ length: 10 }, (_, index) => `w${index}`);
    const children = await Promise.all(names.map((_, index) => family.child(index)));
    for (const child of children) await child.nextStop();
    const seen = await Promise.all(children.map((child) => child.valueOf('name')));
    assert.deepEqual(
      seen.sort(),
      names.map((name) => `"${name}"`),
    );
    assert.equal(family.parent.output.stdout, '');
    for (const child of children) await child.resume();
    assert.equal(await family.parent.runToEnd(), 0);
    assert.deepEqual(
      family.parent.output.stdout.trimEnd().split('\n').sort(),
      names.map((name) => `${name} works`),
    );
  });

  it('follows a command that restarts itself, and keeps its output', async () => {
    const family = await Family.launch(['restart', '1'], { breakAt: 'work' });
    const last = await family.child(1);
    await last.nextStop();
    assert.equal(await last.valueOf('name'), '"last"');
    assert.equal((await family.parent.waitForEvent('exited')).exitCode, 7);
    assert.deepEqual(family.parent.events('terminated'), []);
    await last.resume();
    await family.parent.waitForEvent('terminated');
    assert.equal(family.parent.output.stdout, 'last works\n');
    assert.equal(family.parent.events('exited').length, 1);
  });
});
