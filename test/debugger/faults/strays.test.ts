import assert from 'node:assert/strict';
import path from 'node:path';
import { compile, debug, isOn, needsAid } from '../../support';
import { runEngineScript } from '../../support/engine-script';
import { runUndebugged } from '../../support/undebugged';
import type { Entry } from './handler-entries';

describe('a variable that points at no object', () => {
  it('costs only its own row, whatever lies there', async function () {
    // On Windows the library catches its own faults.
    if (!isOn('win32')) needsAid(this, 'faultHandler');
    const program = await debug('faults/Strays', { breakAt: 'look', launch: { args: ['Pointers'] } });
    const { argument } = await program.locals();
    const { zeros, blankType, allOnes, after } = await program.locals(1);
    assert.equal(after, '1');
    for (const value of [argument, zeros, blankType, allOnes]) {
      assert.match(value, /^<.*(no valid object|cannot be read)/);
    }
    assert.equal(await program.runToEnd(), 0);
  });

  it('is not shown in the prologue of a filter or a catch block, and is right just after it', async () => {
    const { pid, assertBeats } = await runUndebugged((await compile('faults/Strays')).dll, ['Catch']);
    const entries = await runEngineScript<Entry[]>(path.join(__dirname, 'handler-entries.ts'), [String(pid)]);
    assert.deepEqual(entries.map(({ place }) => place).sort(), ['body', 'body', 'prologue', 'prologue']);
    for (const { place, locals } of entries) {
      assert.match(`${locals.text} ${locals.number}`, place === 'body' ? /^"kept" 7$/ : /^<[^<]*just entering/);
    }
    await assertBeats();
  });
});
