import assert from 'node:assert/strict';
import { debug } from '../../support';
import { expandPatiently } from '../../support/survey';
import { assertEvaluateBack } from './tree';

describe('the objects of a web app', () => {
  it('have summaries, and a configuration lists its keys', async () => {
    const launch = { env: { ASPNETCORE_ENVIRONMENT: 'Staging' } };
    const program = await debug('display/Hosting', {
      breakAt: ['built', 'resolved'],
      compile: { aspNet: true },
      launch,
    });
    const hover = async (expression: string) => (await program.evaluate(expression, { context: 'hover' })).result;
    for (const marker of ['built', 'resolved']) {
      await program.continueTo(marker);
      assert.equal(await hover('app.Environment.EnvironmentName'), '"Staging"');
      assert.equal(await hover('app'), 'ApplicationName = "Hosting", IsRunning = false');
    }

    assert.equal(await hover('inner'), 'Sections = 1');
    assert.equal(await hover('section'), 'Path = Shop, Sections = 2');
    assert.equal(await hover('section.GetSection("Name")'), 'Path = Shop:Name, Value = "new"');
    const rows = (await program.childVariables('section')).slice(0, -1);
    assert.deepEqual(
      rows.map(({ name, value }) => `${name} = ${value}`),
      ['["name"] = "new"', '["Tax:Rate"] = "3"'],
    );
    await assertEvaluateBack(program, rows);

    const summary = await hover('config');
    const shown = await expandPatiently(program, await program.variable('config'));
    await program.runToEnd();
    const [sections, ...keys] = program.output.stdout.trimEnd().split('\n');
    assert.equal(summary, `Sections = ${sections}`);
    const withValue = shown.slice(0, -1).filter(({ value }) => value !== 'null');
    assert.deepEqual(withValue.map(({ name }) => name.slice(2, -2).toUpperCase()).sort(), keys.sort());
  });
});
