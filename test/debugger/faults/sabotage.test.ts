// One short session, over and over, with the program killed at a later point each time.
import assert from 'node:assert/strict';
import { initialize } from '../../../adapter/client/start-up';
import { Refusal } from '../../../adapter/errors/client';
import { compile, Program, skipOn } from '../../support';
import { leftoversOf } from '../../support/launching';
import { buildSaboteur } from './saboteur';
import { spoiledHeap } from './spoiled-heap';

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
  before(function () {
    skipOn(this, 'win32', 'the saboteur is a preloaded library');
    saboteur = buildSaboteur();
  });

  /** Tells how far the session got. */
  async function assertSurvives(dealing: number): Promise<'connecting' | 'connected' | 'loading'> {
    const env = { LD_PRELOAD: saboteur, SABOTAGE_AT: `${dealing}` };
    const program = new Program(await compile('faults/Faults'), { env: { ...spoiledHeap.env, ...env } });
    try {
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
    } catch (cause) {
      throw new Error(`The session went wrong after a kill at dealing ${dealing}.`, { cause });
    }
    return program.pid === undefined ? 'connecting' : program.events('module').length === 0 ? 'connected' : 'loading';
  }

  // The runtime's library connects in threads of its own, where a crash is the hardest to survive.
  it('is reported, and the debugger ends well, at each point of connecting and on to the first module', async () => {
    const stages: string[] = [];
    for (let dealing = 1; !stages.includes('loading'); dealing += stages.includes('connected') ? 3 : 1) {
      stages.push(await assertSurvives(dealing));
    }
    assert.deepEqual([...new Set(stages)], ['connecting', 'connected', 'loading']);
  });

  const [first, last, stride = 1] = process.env.SHARPSTEP_TEST_SABOTAGE?.split(',').map(Number) ?? [];
  for (let dealing = first; dealing <= last; dealing += stride) {
    it(`is reported, and the debugger ends well, at dealing ${dealing}`, () => assertSurvives(dealing));
  }
});
