import assert from 'node:assert/strict';
import { compile, start } from '../../support';
import { needsAid } from '../../support/aids';

const markers = ['small', 'large', 'wide', 'narrow', 'masked'];

describe('a breakpoint on the comparison of a static', () => {
  for (const optimize of [false, true]) {
    it(`undoes no write of another thread, in a ${optimize ? 'Release' : 'Debug'} build`, async function () {
      needsAid(this, 'decoderTables');
      const program = await start(await compile('breakpoints/Compared', { optimize }), {
        launch: { justMyCode: false },
        breakAt: markers.map((marker) => ({ marker, logMessage: `>${marker}` })),
      });
      assert.equal(await program.runToEnd(), 0);
      assert.equal(program.output.stdout.trim(), '0 lost');
      assert.deepEqual(program.output.console.match(/(?<=^>)\w+/gm), Array(100).fill(markers).flat());
    });
  }
});
