import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, newProject, runtimeMajor, start } from '../../support';
import { leftoversOf, refusalOf } from '../../support/launching';
import { assertEndedByLaunchers, descendantsOf } from '../../support/processes';
import { editProject, type Project } from '../../support/projects';
import { listTests, testProjects } from '../../support/test-projects';

describe('a test run', () => {
  let project: Project;
  before(async () => {
    project = await testProjects['xUnit 2']();
    editProject(project.directory, { TargetFramework: '', TargetFrameworks: `net8.0;net${runtimeMajor}.0` });
  });
  const adding = (keys = {}) => ({ project: project.directory, test: { filter: 'Adds' }, ...keys });

  it('takes the newest of several frameworks, in any language and whatever runner global.json names', async () => {
    const runner = { test: { runner: 'Microsoft.Testing.Platform' } };
    fs.writeFileSync(path.join(project.directory, 'global.json'), JSON.stringify(runner));
    const adapter = { env: { DOTNET_CLI_UI_LANGUAGE: 'ja', VSTEST_HOST_DEBUG: '1' } };
    const program = await debug(project, { breakAt: 'first-test', launch: adding({ stopAtEntry: true }), adapter });
    assert.equal(program.marker, 'first-test');
    assert.match(program.events('process')[0].name, new RegExp(`\\Wnet${runtimeMajor}.0\\W`));
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.events('sharpstep/testResult').length, 1);
  });

  it('leaves no runner or host when the editor disconnects at a stop', async () => {
    const program = await debug(project, { breakAt: 'first-test', launch: adding() });
    const started = descendantsOf(Number(program.client.adapter.pid));
    await program.client.request('disconnect', {});
    await assertEndedByLaunchers(started);
    assert.deepEqual(
      started.flatMap(({ pid }) => leftoversOf(pid)),
      [],
    );
  });

  it('says that it was cut short when its host dies', async () => {
    const program = await debug(project, { breakAt: 'first-test', launch: adding() });
    process.kill(Number(program.pid), 'SIGKILL');
    assert.equal((await program.waitForEvent('exited')).exitCode, 1);
    assert.match(program.output.console, /aborted before all tests had run/);
  });

  it("leaves out of the chosen tests what the project's filter excludes", async () => {
    const adapter = { env: { VSTestTestCaseFilter: 'Category!=Slow' } };
    const launch = adding({ noDebug: true, test: { names: ['Shop.CartTests.Adds', 'Shop.CartTests.Fails'] } });
    const program = await start(project, { launch, adapter });
    assert.equal(await program.runToEnd(), 0);
    assert.deepEqual(
      program.events('sharpstep/testResult').map(({ method }) => method),
      ['Adds'],
    );
  });

  it('fails when no host starts in time', async () => {
    const message = await refusalOf('launch', adding({ test: { hostTimeout: 0.01 } }));
    assert.match(message, /No test host started within 0.01 seconds.*The runner printed/);
  });

  it('fails with what the host printed when the chosen framework has no runtime', async () => {
    const env = { DOTNET_ROLL_FORWARD: 'Disable' };
    assert.match(await refusalOf('launch', adding({ targetFramework: 'net8.0', env })), /version '8\.0\.0'/);
  });

  it('says why such a framework has no list, and names the others', async () => {
    const env = { DOTNET_ROLL_FORWARD: 'Disable' };
    const { problem, targetFrameworks } = await listTests(adding({ test: {}, targetFramework: 'net8.0', env }));
    assert.match(problem ?? '', /^\.NET 8\.0 is not installed\./);
    assert.deepEqual(targetFrameworks, [
      { name: 'net8.0', isRunnable: true, isDefault: false },
      { name: `net${runtimeMajor}.0`, isRunnable: true, isDefault: true },
    ]);
  });

  it('is refused for a project that has no tests', async () => {
    const launch = { project: await newProject('classlib', 'Plain'), test: {} };
    await assert.rejects(start(project, { launch }), /is not a test project/);
  });
});
