import assert from 'node:assert/strict';
import path from 'node:path';
import { compile } from '../../support';
import { needsAid } from '../../support/aids';
import { runEngineScript } from '../../support/engine-script';
import { runUndebugged } from '../../support/undebugged';

describe("a stop that halts another thread inside the runtime's lock over breakpoints", () => {
  it('takes a new breakpoint, runs a func-eval, and stays where it is', async function () {
    needsAid(this, 'lockProbe');
    const fixture = await compile('faults/Binding');
    const places = [fixture.sources[0], fixture.marker('round').line, fixture.marker('next').line];
    // Each method is bound only once, so each try needs a new program.
    for (let tries = 0; tries < 3; tries++) {
      const { pid, shows } = await runUndebugged(fixture.dll, []);
      const holders = await runEngineScript<number>(
        path.join(__dirname, 'lock-holders.ts'),
        [pid, ...places].map(String),
      );
      assert.ok(await shows('all prepared'));
      if (holders > 0) return;
    }
    // The two threads must run at the same moment, which a crowded machine may never allow. That is no pass.
    this.skip();
  });
});
