import assert from 'node:assert/strict';
import { compile, debug } from '../../support';
import { undebuggedRun } from '../../support/undebugged';

describe('a step in optimized code, past places that a recursion passes too', () => {
  for (const step of ['stepOver', 'stepOut'] as const) {
    it(`leaves the result as it is undebugged: ${step}`, async () => {
      const fixture = await compile('stepping/Recursion', { optimize: true });
      const program = await debug(fixture, { breakAt: 'recurse', launch: { justMyCode: false } });
      await program.continue();
      await program.setBreakpoints([]);
      await program[step]();
      assert.equal(program.stopped.reason, 'step');
      await program.runToEnd();
      assert.equal(program.output.stdout, undebuggedRun(fixture).stdout);
    });
  }
});
