import assert from 'node:assert/strict';
import { isBusy, threadIdsOf } from '../../../adapter/platform/linux/procfs';
import { debug, eventually, type Program } from '../../support';

const kinds = 'Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal DateTime String';
const functionBreakpoints = kinds.split(' ').map((kind) => `System.Convert.To${kind}`);

/** No debugger can tell that a thread which still runs is about to take the lock. */
async function comeToRest({ pid = 0 }: Program): Promise<void> {
  assert.ok(await eventually(() => !threadIdsOf(pid).some((id) => isBusy(pid, id))));
}

async function atEachStop(action: (program: Program, round: number) => Promise<void>): Promise<void> {
  const program = await debug('faults/Binding', {
    breakAt: 'round',
    functionBreakpoints,
    launch: { justMyCode: false },
  });
  let round = 0;
  do {
    await comeToRest(program);
    assert.equal(program.marker, 'round');
    await action(program, round++);
    await program.resume();
  } while (await program.nextStopOrEnd());
  assert.ok(round > 50);
  assert.equal(program.output.stdout, 'all prepared\n');
}

describe("a stop that halts another thread inside the runtime's lock over breakpoints", () => {
  it('takes a new breakpoint, and stays where it is', () =>
    atEachStop(async (program, round) => {
      const [, added] = await program.setBreakpoints(['round', 'next']);
      assert.ok(added.verified);
      await program.setBreakpoints('round');
      assert.equal(await program.valueOf('round'), String(round));
    }));

  it('runs a call', () =>
    atEachStop(async (program, round) => {
      const request = { expression: 'Count()', context: 'repl', frameId: program.topFrame.id };
      assert.equal((await program.client.request('evaluate', request)).result, String(2 * round + 1));
    }));
});
