import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { start } from '../../support';
import { assertEvaluateBack, awaken, everyRow, lines } from './tree';

describe('values after a pause', () => {
  it('shows displays, getters, items and results as at a breakpoint', async () => {
    const program = await start('display/Sleeping', { launch: { args: ['announce'] } });
    await program.waitForOutput('asleep');
    await program.pause();
    const frameIndex = (await program.stack()).findIndex((frame) => program.markerOf(frame) === 'sleep');
    const [, stock, shelves, labels] = await program.localVariables(frameIndex);
    assert.deepEqual(lines([stock, shelves]), ['stock = 3 of tea', 'shelves = Count = 1']);
    assert.ok(lines(await program.expand(stock)).includes('Label = "tea x3"'));

    const awakened = async (parent: Dap.Variable, child: string): Promise<Dap.Variable> =>
      awaken(program, (await program.expand(parent)).find(({ name }) => name === child) ?? assert.fail(child));
    assert.equal(lines(await program.expand(labels))[0], '[0] = "tea x3"');
    await assertEvaluateBack(program, await everyRow(program, [stock, shelves], 2), frameIndex);

    assert.match((await awakened(stock, 'Printing')).value, /none can run now/);
    assert.equal(program.output.stdout, 'asleep\n');
  });
});
