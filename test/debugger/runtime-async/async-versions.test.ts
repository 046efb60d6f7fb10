import assert from 'node:assert/strict';
import { compile, debug, needsAid, runtimeMajor } from '../../support';
import { attachTo, runUndebugged } from '../../support/undebugged';
import { walk } from '../../support/walk';

const markers = ['relay', 'covariant', 'generic', 'framework'];
const versions = (runtimeAsync = true) => compile('runtime-async/Versions', { runtimeAsync });

(runtimeMajor >= 11 ? describe : describe.skip)('a method that returns a task without being async', () => {
  for (const runtimeAsync of [true, false]) {
    it(`stops at each of its hits, in a program ${runtimeAsync ? 'without' : 'with'} state machines`, async function () {
      needsAid(this, 'codePatches');
      const program = await debug(await versions(runtimeAsync), { breakAt: markers });
      const hits = [];
      do {
        hits.push(program.marker);
        await program.resume();
      } while (await program.nextStopOrEnd());
      assert.deepEqual(hits, program.output.stdout.trim().split('\n'));
      assert.equal(hits.length, 2 * markers.length);
    });
  }

  it('takes a breakpoint after it has been compiled', async function () {
    needsAid(this, 'codePatches');
    const program = await debug(await versions(), { breakAt: 'round-end' });
    await program.setBreakpoints(markers);
    for (const marker of markers) {
      await program.continue();
      assert.equal(program.marker, marker);
    }
  });

  it('is stepped into, through and out of', async function () {
    needsAid(this, 'codePatches');
    const program = await debug(await versions(), { breakAt: 'call-relay' });
    await walk(program, 'in>relay-open over>relay over>relay-return over>relay-close over>call-relay');
    await walk(program, 'over>call-covariant in>covariant-open out>call-covariant');
    await program.setBreakpoints(['call-framework']);
    await program.continue();
    await walk(program, 'in>framework-open out>call-framework over>round-end');
  });

  it('warns at its breakpoints where the runtime cannot be mended', async () => {
    const adapter = { env: { SHARPSTEP_ASSUMPTIONS_OFF: 'asyncVersions' } };
    const program = await debug(await versions(), { breakAt: ['relay', 'round-end'], adapter });
    assert.equal(program.marker, 'round-end', 'The runtime no longer has the fault.');
    const messages = program.events('breakpoint').map(({ breakpoint }) => breakpoint.message);
    assert.match(messages[0] ?? '', /may not hit when async code awaits the method/);
    assert.equal(messages[1], undefined);
  });
});

(runtimeMajor >= 11 ? describe : describe.skip)('async code that was compiled before an attach', () => {
  const inOrder = ['loop', 'async', 'plain', 'of-generic-type', 'generic', 'of-struct', 'of-generic-struct'];

  it('takes breakpoints', async function () {
    needsAid(this, 'codePatches');
    const fixture = await compile('runtime-async/Warm', { runtimeAsync: true });
    const { pid, assertBeats } = await runUndebugged(fixture.dll, []);
    const program = await attachTo(pid, fixture, inOrder);
    await program.nextStop();
    const first = inOrder.indexOf(program.marker ?? '');
    for (const marker of [...inOrder.slice(first + 1), ...inOrder]) {
      await program.continue();
      assert.equal(program.marker, marker);
    }
    await program.end();
    await assertBeats();
  });
});
