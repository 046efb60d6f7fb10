// One short session, over and over, with the program killed at a later point each time.
import assert from 'node:assert/strict';
import { initialize } from '../../../adapter/client/start-up';
import { Refusal } from '../../../adapter/errors/client';
import { compile, Program } from '../../support';
import { leftoversOf } from '../../support/launching';
import { buildSaboteur } from './saboteur';
import { spoiledHeap } from './spoiled-heap';

/** By default, the points at which the runtime's library connects in a thread of its own. */
const [first, last, stride = 1] = (process.env.SHARPSTEP_TEST_SABOTAGE ?? '25,45').split(',').map(Number);

/** Ends with the program, or with the first request that is refused. */
async function debugAsUsual(program: Program): Promise<void> {
  const adapter = await initialize(program.client, {});
  const configuration = { program: program.fixture.dll, args: ['Stops'], env: { LD_PRELOAD: null } };
  await adapter.start('launch', configuration, async () => void (await program.setBreakpoints('stop')));
  while (await program.nextStopOrEnd()) {
    await program.stack();
    await program.locals();
    await program.evaluate('Label(index)', { context: 'repl' });
    await program.client.request('next', { threadId: program.threadId });
  }
}

describe('a program that is killed between two dealings with the debugger', () => {
  let saboteur: string;
  before(() => {
    saboteur = buildSaboteur();
  });

  for (let dealing = first; dealing <= last; dealing += stride) {
    it(`at dealing ${dealing} is reported, and the debugger ends well`, async () => {
      const env = { LD_PRELOAD: saboteur, SABOTAGE_AT: `${dealing}` };
      const program = new Program(await compile('faults/Faults'), { env: { ...spoiledHeap.env, ...env } });
      const refusal = await debugAsUsual(program).catch((error: Error) => error);
      if (refusal) assert.ok(refusal instanceof Refusal && !/of its own/.test(refusal.message), refusal);
      if (program.pid === undefined) assert.match(String(refusal), /ended while the debugger was connecting/);
      else {
        assert.equal((await program.waitForEvent('exited')).exitCode, 137);
        assert.equal(program.output.console, 'The program was ended by SIGKILL.\n');
        assert.deepEqual(leftoversOf(program.pid), []);
      }
      assert.deepEqual(await program.client.close(), { code: 0, signal: null });
      assert.equal(program.client.stderr, '');
    });
  }
});
