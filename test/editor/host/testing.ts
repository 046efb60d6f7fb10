import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { afterTest } from '../../support/cleanup';
import { breakAt, execute, extension, inFolder, lineOf, open, Recording } from './editor';
import { replaceFunction, replaceText, until } from './editor';

const file = 'Shop.Tests/CartTests.cs';
const otherProjects: Record<string, string> = JSON.parse(process.env.SHARPSTEP_TEST_PROJECTS ?? '');
const controller = () => extension.exports.tests!;

function outline(items = controller().items, indent = ''): string[] {
  return [...items].flatMap(([, { label, children }]) => [indent + label, ...outline(children, `${indent}  `)]);
}

/** What the next run reports to the editor. */
function watchRun() {
  const seen = { outcomes: {} as Record<string, string>, messages: [] as vscode.TestMessage[], hasEnded: false };
  const { createTestRun } = controller();
  replaceFunction(controller(), 'createTestRun', (request: vscode.TestRunRequest) => {
    const run = createTestRun(request);
    for (const outcome of ['passed', 'failed', 'skipped', 'errored'] as const) {
      const report = run[outcome];
      run[outcome] = (item: vscode.TestItem, ...details: unknown[]) => {
        seen.outcomes[item.label] = outcome;
        if (details[0] instanceof vscode.TestMessage) seen.messages.push(details[0]);
        Reflect.apply(report, run, [item, ...details]);
      };
    }
    const { end } = run;
    run.end = () => void ((seen.hasEnded = true), end());
    return run;
  });
  return seen;
}

/** Has a project in the workspace for the length of the test. Gives the sorted outline of one class after its run. */
async function moveInAndRun(framework: string, className: string) {
  const folder = `${framework.replaceAll(' ', '')}-${className}`;
  const source = `${folder}/${className}.cs`;
  const project = () => controller().items.get(inFolder(`${folder}/Shop.Tests.csproj`));
  fs.renameSync(otherProjects[framework], inFolder(folder));
  afterTest(async () => {
    fs.renameSync(inFolder(folder), otherProjects[framework]);
    await until('the project to go', () => !project());
  });
  const item = await until('the class', () => project()?.children.get(`Shop.${className}`));

  await open(source, item.range!.start.line);
  const run = watchRun();
  new Recording();
  void execute('testing.runAtCursor');
  await until('the end of the run', () => run.hasEnded);
  const outcomes = outline(item.children).map((line) =>
    `${line.replace(/ ?\(/, '(')} ${run.outcomes[line.trim()] ?? ''}`.trimEnd(),
  );
  return { outcomes: outcomes.sort(), messages: run.messages, source };
}

describe('the Testing view', () => {
  it('lists tests without a build, and follows edits', async () => {
    await execute('testing.refreshTests');
    const methods = ['Adds', 'Fails', 'Doubles', 'Postponed', 'Rejects'].map((name) => `    ${name}`);
    await until('the tests', () => outline().length > 2);
    assert.deepEqual(outline().sort(), ['Shop.Tests', '  CartTests', ...methods].sort());
    await replaceText(file, 'Rejects', 'Refuses');
    await until('the new name', () => outline().includes('    Refuses') && !outline().includes('    Rejects'));
  });

  it("runs all, with a theory's rows, and a failure at its line", async () => {
    await until('the old name', () => outline().includes('    Rejects'));
    const run = watchRun();
    new Recording();
    await execute('testing.runAll');
    await until('the end of the run', () => run.hasEnded);
    assert.deepEqual(run.outcomes, {
      ...{ Adds: 'passed', Fails: 'failed', Postponed: 'skipped', Rejects: 'passed' },
      ...{ 'Doubles(count: 1)': 'passed', 'Doubles(count: 2)': 'passed' },
    });
    assert.ok(outline().includes('      Doubles(count: 2)'));
    const [{ location, expectedOutput, actualOutput }] = run.messages;
    assert.deepEqual([location?.range.start.line, expectedOutput, actualOutput], [lineOf(file, 'assertion'), '5', '4']);
  });

  it('debugs one', async () => {
    breakAt(file, 'first-test');
    await open(file, lineOf(file, 'first-test'));
    const run = watchRun();
    const recording = new Recording();
    void execute('testing.debugAtCursor');
    assert.equal(await recording.stoppedLine(), lineOf(file, 'first-test'));
    await execute('workbench.action.debug.continue');
    await until('the end of the run', () => run.hasEnded);
    assert.deepEqual(run.outcomes, { Adds: 'passed' });
  });

  for (const framework of Object.keys(otherProjects)) {
    it(`finds a project of ${framework} that is moved in, and runs its class`, async () => {
      const { outcomes, messages, source } = await moveInAndRun(framework, 'CartTests');
      assert.deepEqual(
        outcomes,
        [
          ...['Adds passed', 'Fails failed', 'Doubles', '  Doubles(1) passed'],
          ...['  Doubles(2) passed', 'Postponed skipped', 'Rejects passed'],
        ].sort(),
      );
      assert.equal(messages[0].location?.range.start.line, lineOf(source, 'assertion'));
    });
  }

  it('puts rows under their method when NUnit renames them, and keeps rows of one name apart', async () => {
    const framework = 'NUnit under VSTest';
    const copy = path.join(otherProjects[framework], 'NamedRows.cs');
    fs.copyFileSync(path.join(extension.extensionPath, 'test', 'fixtures', 'test-runs', 'NamedRows.cs'), copy);
    afterTest(() => fs.rmSync(copy));
    assert.deepEqual(
      (await moveInAndRun(framework, 'NamedRows')).outcomes,
      [
        ...['Renamed', '  One mug. No more passed', '  Two mugs passed'],
        ...['Repeated', '  Repeated(1) passed', '  Repeated(1) passed'],
      ].sort(),
    );
  });
});
