import assert from 'node:assert/strict';
import { start } from '../../support';

describe('a request handler that throws', () => {
  for (const environment of ['Development', 'Production']) {
    it(`stops once at the throw, unless middleware of the user's catches it (${environment})`, async () => {
      const launch = { args: ['--urls', 'http://127.0.0.1:0', '--environment', environment] };
      const program = await start('exceptions/Shop', { compile: { aspNet: true }, launch });
      const listening = /Now listening on: (\S+)\s/;
      const address = listening.exec(await program.waitForOutput(listening))?.[1];

      for (const route of ['sync', 'async', 'controller', 'async-controller']) {
        const missing = fetch(`${address}/${route}/404`).then(({ status }) => status);
        const stops = program.events('stopped').length;
        const falseStop = program.waitForEvent('stopped', ({ text }) => /KeyNotFound/.test(text ?? '')).catch(() => 0);
        assert.equal(await Promise.race([missing, falseStop]), 404, route);

        const response = fetch(`${address}/${route}/7`);
        const { text } = await program.nextStop();
        assert.deepEqual(
          [route, text, program.marker],
          [route, 'System.InvalidOperationException: order 7 is locked', 'throw'],
        );
        assert.equal(await program.valueOf('id'), '7');
        await program.resume();
        assert.equal((await response).status, 500);
        assert.equal(program.events('stopped').length, stops + 1);
      }
    });
  }
});
