// What a client asked after one step is worked out ahead after the next. These look as an editor does, and then do not.
import assert from 'node:assert/strict';
import { debug, type DebugOptions, type Program } from '../../support';

async function counting(options?: DebugOptions): Promise<Program> {
  const program = await debug('stepping/Counting', { breakAt: 'count', ...options });
  await program.setBreakpoints([]);
  return program;
}

async function stepToNextRound(program: Program): Promise<void> {
  do {
    await program.locals();
    await program.stepOver();
  } while (program.marker !== 'count');
}

describe('reading ahead after a step', () => {
  it('gives the values of each stop', async () => {
    const program = await counting();
    for (let round = 1; round <= 20; round++) {
      await stepToNextRound(program);
      assert.equal((await program.locals()).count, String(round));
    }
  });

  it('gives no value from before an assignment that is still under way', async () => {
    const program = await counting();
    const { client } = program;
    for (let value = 100; value < 2000; value += 100) {
      await stepToNextRound(program);
      const frameId = program.topFrame.id;
      const [{ variablesReference }] = (await client.request('scopes', { frameId })).scopes;
      const [, { variables }] = await Promise.all([
        client.request('setVariable', { variablesReference, name: 'count', value: String(value) }),
        client.request('variables', { variablesReference }),
      ]);
      assert.equal(variables.find(({ name }) => name === 'count')?.value, String(value));
    }
  });

  it('answers in the format that is asked for now', async () => {
    const program = await counting();
    await stepToNextRound(program);
    const [{ variablesReference }] = (await program.client.request('scopes', { frameId: program.topFrame.id })).scopes;
    const { variables } = await program.client.request('variables', { variablesReference, format: { hex: true } });
    assert.equal(variables.find(({ name }) => name === 'count')?.value, '0x00000001');
  });

  it('refuses a frame once the program runs again', async () => {
    const program = await counting();
    await stepToNextRound(program);
    const frameId = program.topFrame.id;
    await Promise.all([program.resume(), assert.rejects(program.client.request('scopes', { frameId }))]);
  });

  it('runs no code that the client has not asked for', async () => {
    const program = await counting({ launch: { expressionEvaluationOptions: { allowImplicitFuncEval: true } } });
    for (let visits = 1; visits <= 5; visits++) {
      assert.equal((await program.locals()).guest, `{${visits} True}`);
      await program.stepOver();
      await program.client.request('threads', {});
      assert.equal(await program.valueOf('Guest.Visits'), String(visits));
    }
  });
});
