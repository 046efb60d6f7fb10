import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { type Program, start } from '../../support';
import { assertEvaluateBack, awaken, everyRow, lines } from './tree';

/** Pauses the fixture in its sleep, and gives the index of the frame that has its variables. */
async function pauseInSleep(program: Program): Promise<number> {
  await program.waitForOutput('waiting');
  for (;;) {
    await program.pause();
    const stack = await program.stack();
    const index = stack.findIndex((frame) => program.markerOf(frame) === 'sleep');
    if (index >= 0) return index;
    await program.resume();
  }
}

describe('values after a pause', () => {
  it('shows displays, getters, items and results as at a breakpoint', async () => {
    const program = await start('display/Sleeping');
    const frameIndex = await pauseInSleep(program);
    const [stock, shelves, labels] = await program.localVariables(frameIndex);
    assert.deepEqual(lines([stock, shelves]), ['stock = 3 of tea', 'shelves = Count = 1']);
    assert.ok(lines(await program.expand(stock)).includes('Label = "tea x3"'));

    const awakened = async (parent: Dap.Variable, child: string): Promise<Dap.Variable> =>
      awaken(program, (await program.expand(parent)).find(({ name }) => name === child) ?? assert.fail(child));
    assert.deepEqual(lines(await program.expand(await awakened(labels, 'Results View'))), ['[0] = "tea x3"']);
    await assertEvaluateBack(program, await everyRow(program, [stock, shelves], 2), frameIndex);

    assert.match((await awakened(stock, 'Printing')).value, /none can run now/);
    assert.equal(program.output.stdout, 'waiting\n');
  });
});
