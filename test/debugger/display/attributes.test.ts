import assert from 'node:assert/strict';
import { debug, debugOnce } from '../../support';
import { assertEvaluateBack } from './tree';

const fixture = 'display/Attributes';

describe('debugger attributes', () => {
  const shared = debugOnce(fixture, { breakAt: 'look' });

  it('give an enum its text', async () => {
    const { level, mode, maybe, boxed } = await shared().locals();
    assert.deepEqual([level, maybe], ['a level', 'a level']);
    assert.deepEqual([mode, boxed], ['may Read | Write (3)', 'may Read | Write (3)']);
    assert.equal(await shared().valueOf('level, raw'), 'High');
    await assertEvaluateBack(shared(), await shared().childVariables('counts'));
  });

  it('give a static member its text and its name', async () => {
    assert.deepEqual(await shared().children('settings', 'Static members'), { Key: 'masked', Length: '3 letters' });
  });

  it("give way to the type's name where their text cannot be made", async () => {
    const { native, queried, thrown, partly } = await shared().locals();
    assert.deepEqual([native, queried, thrown], ['{Native}', '{Queried}', '{Thrown}']);
    assert.equal(partly, 'named <throws System.InvalidOperationException: no>');
  });

  it("do not make a rewritten getter pass for the compiler's", async () => {
    assert.deepEqual(await shared().children('woven'), { Count: '1' });
  });

  it('count for nothing with showRawValues', async () => {
    const launch = { expressionEvaluationOptions: { showRawValues: true } };
    const program = await debug(fixture, { breakAt: 'look', launch });
    assert.equal((await program.locals()).level, 'High');
    assert.deepEqual(await program.children('settings'), { Shown: '1', Tucked: '2', 'Static members': '' });
    assert.deepEqual(await program.children('settings', 'Static members'), { Key: '"key"', Token: '"t"' });
  });
});
