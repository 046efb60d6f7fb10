import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, start, temporaryDirectory } from '../support';

async function running() {
  const done = path.join(temporaryDirectory(), 'done');
  const program = await start('Waiting', { launch: { args: [done] }, breakAt: 'tick' });
  await program.nextStop();
  await program.setBreakpoints([]);
  await program.resume();
  await program.waitForOutput('worker is up');
  return { program, finish: () => fs.writeFileSync(done, '') };
}

describe('a running program', () => {
  it('lists its threads by name', async () => {
    const { program } = await running();
    const { threads } = await program.client.request('threads', {});
    const names = threads.map(({ name }) => name);
    assert.ok(names.includes('Main Thread') && names.includes('Käse worker'), names.join());
  });

  it('pauses, shows its variables, and steps back into its own code', async () => {
    const { program, finish } = await running();
    for (let round = 0; round < 5; round++) {
      const { reason, allThreadsStopped } = await program.pause();
      assert.deepEqual([reason, allThreadsStopped, program.threadId], ['pause', true, program.mainThreadId]);
      const own = (await program.stack()).findIndex(({ source }) => source?.path);
      assert.match(await program.valueOf('ticks', own), /^\d+$/);
      // The pause may fall in Main itself, and a step out of that ends the program.
      await (round % 2 === 0 || own === 0 ? program.stepOver() : program.stepOut());
      assert.equal(program.topFrame.name, 'Program.Main(string[] args)');
      await program.resume();
    }
    finish();
    assert.equal(await program.runToEnd(), 0);
  });

  it("evaluates and steps in the user's frame after a pause in a library that has symbols", async () => {
    const references = [await compile('pause/Lobby', { library: true, optimize: true })];
    const program = await start('pause/Guest', { compile: { references } });
    await program.client.request('sharpstep/input', { text: '?' });
    await program.pause();
    while ((await program.stack())[0]?.name !== 'Lobby.Wait()') {
      await program.resume();
      await program.pause();
    }
    assert.equal((await program.client.request('evaluate', { expression: 'guest' })).result, '"Ada"');
    await program.client.request('sharpstep/input', { text: 'come in\n' });
    await program.stepOver();
    assert.equal(program.marker, 'admitted');
  });

  it('takes a breakpoint, and refuses what needs a stop', async () => {
    const { program, finish } = await running();
    await assert.rejects(program.client.request('stackTrace', { threadId: program.mainThreadId }), /is running/);
    await assert.rejects(program.client.request('next', { threadId: program.mainThreadId }), /is running/);
    assert.equal((await program.setBreakpoints('done'))[0].verified, true);
    finish();
    await program.nextStop();
    assert.equal(program.marker, 'done');
  });

  it('can be paused at once after its launch', async () => {
    const program = await start('Waiting', { launch: { args: ['/nowhere'] } });
    assert.equal((await program.pause(0)).reason, 'pause');
    await program.resume();
    await program.waitForOutput('worker is up');
  });
});
