import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { afterTest } from '../../support/cleanup';
import { dotnet } from '../../support/projects';
import { breakAt, execute, extension, inFolder, lineOf, open, Recording } from './editor';
import { replaceFunction, replaceText, until } from './editor';

const [file, stores, weights] = ['CartTests', 'Stores', 'Weights'].map((name) => `Shop.Tests/${name}.cs`);
const otherProjects: Record<string, string> = JSON.parse(process.env.SHARPSTEP_TEST_PROJECTS ?? '');
const controller = () => extension.exports.tests!;
const fixture = (name: string) => path.join(extension.extensionPath, 'test', 'fixtures', 'test-runs', name);

const discoverAutomatically = (isOn: boolean) =>
  vscode.workspace.getConfiguration('sharpstep').update('testDiscovery', isOn, true);

function outline(items = controller().items, indent = ''): string[] {
  return [...items].flatMap(([, { label, children }]) => [indent + label, ...outline(children, `${indent}  `)]);
}

const itemsIn = (items: vscode.TestItemCollection): vscode.TestItem[] =>
  [...items].flatMap(([, item]) => [item, ...itemsIn(item.children)]);
const itemNamed = (name: string) => itemsIn(controller().items).find(({ label }) => label === name);
const lineageOf = (item?: vscode.TestItem): vscode.TestItem[] => (item ? [...lineageOf(item.parent), item] : []);

/** As a click on one of the item's two buttons does. */
function click(button: 'run' | 'debug', name: string): void {
  const id = [controller(), ...lineageOf(itemNamed(name))].map((each) => each.id).join('\0');
  void execute('vscode.runTestsById', { run: 2, debug: 4 }[button], id);
}

/** What the next run reports to the editor. */
function watchRun(nameOf = (item: vscode.TestItem) => item.label) {
  const seen = {
    outcomes: {} as Record<string, string>,
    messages: {} as Record<string, vscode.TestMessage[]>,
    started: new Set<string>(),
    output: '',
    hasEnded: false,
    ended: () => until('the end of the run', () => seen.hasEnded),
  };
  const { createTestRun } = controller();
  replaceFunction(controller(), 'createTestRun', (request: vscode.TestRunRequest) => {
    const run = createTestRun(request);
    for (const outcome of ['passed', 'failed', 'skipped', 'errored'] as const) {
      const report = run[outcome];
      run[outcome] = (item: vscode.TestItem, ...details: unknown[]) => {
        seen.outcomes[nameOf(item)] = outcome;
        seen.messages[nameOf(item)] = [details[0]].flat().filter((each) => each instanceof vscode.TestMessage);
        Reflect.apply(report, run, [item, ...details]);
      };
    }
    const { started, appendOutput, end } = run;
    run.started = (item) => void (seen.started.add(nameOf(item)), started(item));
    run.appendOutput = (text, ...rest) => void ((seen.output += text), appendOutput(text, ...rest));
    run.end = () => void ((seen.hasEnded = true), end());
    return run;
  });
  return seen;
}

async function runOf(action: () => unknown, nameOf?: (item: vscode.TestItem) => string) {
  const run = watchRun(nameOf);
  new Recording();
  action();
  await run.ended();
  return run;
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
  const run = await runOf(() => execute('testing.runAtCursor'));
  const outcomes = outline(item.children).map((line) =>
    `${line.replace(/ ?\(/, '(')} ${run.outcomes[line.trim()] ?? ''}`.trimEnd(),
  );
  return { outcomes: outcomes.sort(), messages: run.messages, source };
}

describe('the Testing view', () => {
  before(async () => {
    // These tests say themselves when the runner is to be asked.
    await discoverAutomatically(false);
    fs.cpSync(fixture('view'), inFolder('Shop.Tests'), { recursive: true });
  });
  const failing = { Fails: 'failed', 'Checks two things': 'failed', 'ArePositive(grams: -2)': 'failed' };

  it('lists tests without a build, and follows edits', async () => {
    await controller().resolveHandler!(undefined);
    const methods = ['Adds', 'Fails', 'Doubles', 'Postponed', 'Rejects', 'ArePositive'].map((name) => `    ${name}`);
    assert.deepEqual(outline().sort(), ['Shop.Tests', '  CartTests', '  Weights', ...methods].sort());
    await replaceText(file, 'Rejects', 'Refuses');
    await until('the new name', () => itemNamed('Refuses') && !itemNamed('Rejects'));
  });

  it("runs only the test at the cursor, though its attribute is another file's, and takes the runner's list", async () => {
    await until('the old name', () => itemNamed('Rejects'));
    await open(stores, lineOf(stores, 'restores'));
    const run = await runOf(() => execute('workbench.action.debug.run'));
    assert.deepEqual([run.outcomes, [...run.started]], [{ Restores: 'passed' }, ['Restores']]);
    assert.equal(run.output.match(/restored/g)?.length, 1, run.output);

    const placeOf = (name: string) => [
      lineageOf(itemNamed(name))
        .map(({ label }) => label)
        .join(' > '),
      path.basename(itemNamed(name)?.uri?.fsPath ?? ''),
    ];
    assert.deepEqual(['Saves', 'Checks two things', 'Doubles(count: 2)'].map(placeOf), [
      ['Shop.Tests > FileStore > Saves', 'Bases.cs'],
      ['Shop.Tests > Backups > Checks two things', 'Stores.cs'],
      ['Shop.Tests > CartTests > Doubles > Doubles(count: 2)', 'CartTests.cs'],
    ]);
  });

  it('runs all, with each failure at its line and printed once', async () => {
    const { outcomes, messages, output } = await runOf(() => execute('testing.runAll'));
    const passing = [
      'Adds',
      'Rejects',
      'Saves',
      'Restores',
      'ArePositive(grams: 1)',
      'Doubles(count: 1)',
      'Doubles(count: 2)',
    ];
    assert.deepEqual(outcomes, {
      ...Object.fromEntries(passing.map((name) => [name, 'passed'])),
      ...failing,
      Postponed: 'skipped',
    });
    const shown = [...messages.Fails, ...messages['Checks two things']].map(
      ({ location, expectedOutput, actualOutput }) => [location?.range.start.line, expectedOutput, actualOutput],
    );
    assert.deepEqual(shown, [
      [lineOf(file, 'assertion'), '5', '4'],
      [lineOf(stores, 'first-check'), '1', '2'],
      [lineOf(stores, 'second-check'), undefined, undefined],
    ]);
    assert.equal(output.match(/Expected: 5/g)?.length, 1, output);
  });

  it('reruns the row that has failed, and not the one beside it', async () => {
    assert.deepEqual((await runOf(() => execute('testing.reRunFailTests'))).outcomes, failing);
  });

  it('debugs one row, and leaves a refresh until the session is over', async () => {
    breakAt(weights, 'weight');
    const run = watchRun();
    const recording = new Recording();
    click('debug', 'ArePositive(grams: 1)');
    assert.equal(await recording.stoppedLine(), lineOf(weights, 'weight'));

    await replaceText(weights, '(-2)', '(2)');
    const { spawn } = childProcess;
    let adapters = 0;
    replaceFunction(childProcess, 'spawn', (command: string, args: string[], options: object) => {
      if (args.at(-1) === 'dap') adapters++;
      return spawn(command, args, options);
    });
    const refreshing = execute('testing.refreshTests');
    await until('the refresh', () => itemNamed('Shop.Tests')?.busy);
    assert.equal(adapters, 0);

    await execute('workbench.action.debug.continue');
    await run.ended();
    assert.deepEqual(run.outcomes, { 'ArePositive(grams: 1)': 'passed' });
    await refreshing;
    assert.equal(adapters, 1);
    assert.deepEqual(outline(itemNamed('ArePositive')!.children), ['ArePositive(grams: 1)', 'ArePositive(grams: 2)']);
  });

  it('shows an error on the tests that were to run, and on one that no longer compiles', async () => {
    await replaceText(file, '2 + 3', 'missing');
    const { outcomes, messages } = await runOf(() => click('run', 'Backups'));
    assert.deepEqual(outcomes, { Adds: 'errored', Restores: 'errored', 'Checks two things': 'errored' });
    assert.match(String(messages.Adds[0].message), /does not compile: .*missing/);
  });

  it('drops a test that only the runner knew when it is renamed, and has it again after any build', async () => {
    await replaceText(stores, 'Restores', 'Recovers');
    await until('the old name to go', () => !itemNamed('Restores'));
    await discoverAutomatically(true);
    afterTest(() => discoverAutomatically(false));
    await dotnet(inFolder('Shop.Tests'), 'build', '--no-restore');
    await until('the new name', () => itemNamed('Recovers'));
  });

  it('runs each target framework from a lens, with the tests that it has', async () => {
    const folder = inFolder('Both.Tests');
    const project = fs
      .readFileSync(inFolder('Shop.Tests/Shop.Tests.csproj'), 'utf8')
      .replace(
        /<TargetFramework>(.*)<\/TargetFramework>/,
        '<TargetFrameworks>net8.0;$1</TargetFrameworks><RollForward>Major</RollForward>',
      );
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'Both.Tests.csproj'), project);
    fs.copyFileSync(fixture('Frameworks.cs'), path.join(folder, 'Frameworks.cs'));
    const { document } = await open('Both.Tests/Frameworks.cs');
    await until('the tests', () => itemNamed('OnlyOld'));

    const target = { uri: document.uri.toString(), test: { names: ['Shop.Frameworks'] } };
    const nameOf = (item: vscode.TestItem) =>
      `${item.label} on ${lineageOf(item)[1].label === 'net8.0' ? 'old' : 'new'}`;
    const run = await runOf(() => execute('sharpstep.run', target), nameOf);
    assert.deepEqual(run.outcomes, { 'IsNew on new': 'passed', 'IsNew on old': 'failed', 'OnlyOld on old': 'passed' });
    const frameworks = [...itemNamed('Both.Tests')!.children].map(([, { children }]) => outline(children).sort());
    assert.deepEqual(frameworks, [
      ['  IsNew', '  OnlyOld', 'Frameworks'],
      ['  IsNew', 'Frameworks'],
    ]);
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
      assert.equal(messages.Fails[0].location?.range.start.line, lineOf(source, 'assertion'));
    });
  }

  it('puts rows under their method when NUnit renames them, and keeps rows of one name apart', async () => {
    const framework = 'NUnit under VSTest';
    const copy = path.join(otherProjects[framework], 'NamedRows.cs');
    fs.copyFileSync(fixture('NamedRows.cs'), copy);
    afterTest(() => fs.rmSync(copy));
    assert.deepEqual(
      (await moveInAndRun(framework, 'NamedRows')).outcomes,
      [
        ...['Renamed', '  One mug. No more passed', '  Two mugs passed'],
        // The runner has one id for both, so their method is what can be run.
        ...['Repeated passed', '  Repeated(1) passed', '  Repeated(1) passed'],
      ].sort(),
    );
  });
});
