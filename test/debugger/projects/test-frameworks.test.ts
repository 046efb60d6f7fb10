import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { TestCase } from '../../../adapter/client/protocol';
import { afterTest, debug, type Program, repositoryRoot, start } from '../../support';
import { flattened, LanguageClient, uriOf } from '../../support/language-client';
import { refusalOf } from '../../support/launching';
import { runsAllRows, type Project } from '../../support/projects';
import { listTests, namesByDotnetTest, testProjects } from '../../support/test-projects';

/** The exit codes of each runner: when a test fails, and when none runs. */
const exitCodes: Record<keyof typeof testProjects, { failed: number; none: number }> = {
  'xUnit 2': { failed: 1, none: 0 },
  'xUnit 3 with the VSTest adapter': { failed: 1, none: 0 },
  'xUnit 3 on the platform': { failed: 1, none: 0 },
  'NUnit under VSTest': { failed: 1, none: 0 },
  'NUnit on the platform': { failed: 2, none: 8 },
  'MSTest under VSTest': { failed: 1, none: 0 },
  'MSTest on the platform': { failed: 2, none: 8 },
  TUnit: { failed: 2, none: 8 },
};

/** By default `dotnet test` is asked about one project for each of its two ways to list. */
const comparedByDefault = ['xUnit 2', 'MSTest on the platform'];
const refusedByDotnetTest = ['NUnit on the platform', 'TUnit'];

function outcomesOf(program: Program): string[] {
  const results = program.events('sharpstep/testResult');
  return results.map(({ name, outcome }) => `${name.replace(/^Shop.CartTests.| ?\(.*/g, '')} ${outcome}`).sort();
}

for (const [framework, { failed, none }] of Object.entries(exitCodes)) {
  describe(`the tests of ${framework}`, () => {
    let project: Project;
    let listed: TestCase[] | undefined;
    before(async () => (project = await testProjects[framework as keyof typeof testProjects]()));
    const keys = (test: object, noDebug = false) => ({ project: project.directory, test, noDebug });

    it('stop at a breakpoint and a failing assertion and nowhere else, and are each reported', async () => {
      const options = { breakAt: 'first-test', exceptionFilters: ['user-unhandled'], launch: keys({ list: true }) };
      const program = await debug(project, options);
      const stops: string[] = [];
      do {
        stops.push(`${program.stopped.reason} at ${program.marker} with ${(await program.locals()).total}`);
        await program.resume();
      } while (await program.nextStopOrEnd());

      assert.deepEqual(outcomesOf(program), [
        'Adds passed',
        'Doubles passed',
        'Doubles passed',
        'Fails failed',
        'Postponed skipped',
        'Rejects passed',
      ]);
      const failure = program.events('sharpstep/testResult').find(({ outcome }) => outcome === 'failed');
      assert.match(failure?.message ?? '', /5[^]*4/);
      assert.match(failure?.stackTrace ?? '', new RegExp(`CartTests.cs:line ${project.marker('assertion').line}`));
      assert.deepEqual(
        [failure?.fullyQualifiedName, failure?.className, failure?.method, failure?.location?.path],
        ['Shop.CartTests.Fails', 'Shop.CartTests', 'Fails', project.marker('assertion').path],
      );
      listed = program.events('sharpstep/testPlan')[0].tests;
      const identities = (tests: TestCase[] = []) => tests.map(({ id, name }) => `${name} ${id}`).sort();
      assert.deepEqual(identities(program.events('sharpstep/testResult')), identities(listed));
      assert.ok(Number(failure?.durationMs) > 0);
      const printed = Object.values(program.output).join('');
      assert.equal(printed.match(/adding/g)?.length, 1, printed);
      assert.equal(
        printed.match(new RegExp(`CartTests.cs\\W+(line )?${project.marker('assertion').line}`, 'g'))?.length,
        1,
        printed,
      );
      assert.match(program.output.console, /Failed! Failed: 1, Passed: 4, Skipped: 1, Total: 6/);
      assert.equal(await program.runToEnd(), failed);
      assert.deepEqual(stops.sort(), ['breakpoint at first-test with 5', 'exception at assertion with 4']);
    });

    it('are chosen by a filter, also without debugging', async () => {
      const category = framework.startsWith('xUnit') ? 'Category' : 'TestCategory';
      const filter = `FullyQualifiedName~CartTests&${category}!=Slow&(FullyQualifiedName=Shop.CartTests.Adds|Fails)`;
      const program = await start(project, { breakAt: 'first-test', launch: keys({ filter }, true) });
      assert.equal(await program.runToEnd(), 0);
      assert.deepEqual(outcomesOf(program), ['Adds passed']);
    });

    if (framework === 'NUnit under VSTest') {
      it('are not run with a filter that NUnit would read for ever', async () => {
        assert.match(await refusalOf('launch', keys({ filter: 'Doubles\\(2' })), /"\(" that no "\)" follows/);
      });
    }

    if (framework === 'xUnit 3 on the platform') {
      it('are not run with an argument that would become two', async () => {
        assert.match(await refusalOf('launch', { ...keys({}), args: ['-culture', 'en\n-list'] }), /line break/);
      });
    }

    it('are reported as missing when the filter matches none', async () => {
      const program = await start(project, { launch: keys({ filter: 'Nothing' }) });
      assert.equal(await program.runToEnd(), none);
      assert.deepEqual(outcomesOf(program), []);
      assert.match(program.output.console, /No test matches the filter "Nothing"/);
    });

    // These are last, as each change of the sources has the project compiled again.
    const symbol = framework.split(' ')[0].toUpperCase();
    const add = (source: string): string => {
      const text = fs.readFileSync(path.join(repositoryRoot, 'test', 'fixtures', 'test-runs', source), 'utf8');
      const file = path.join(project.directory, source);
      fs.writeFileSync(file, `#define ${symbol}\n${text}`);
      afterTest(() => fs.rmSync(file));
      return file;
    };
    const everywhere = ['Plain', 'WithRows', 'WithRows', 'Generic', 'Nested', 'Inherited', 'OfClass', 'OfNestedClass'];
    const ofOpenClasses = ['NUNIT', 'TUNIT'].includes(symbol) ? ['OfGenericClass', 'OfClassWithArguments'] : [];

    it('are listed as by dotnet test, and chosen by ids and names, whatever their shape', async () => {
      listed ??= (await listTests(keys({}))).tests;
      const row = listed?.find(({ name }) => /Doubles ?\(\D*2\)/.test(name));
      ['Shapes.cs', 'Rows.cs'].forEach(add);
      const methods = ['Plain', 'WithRows', 'Generic'].map((method) => `Methods.${method}`);
      const others = ['Methods+Inner.Nested', 'Base.Inherited', 'Open.OfGenericClass', 'Whole', 'Sized', 'Listed'];
      const names = [...methods, ...others].map((name) => `Shapes.${name}`);
      const program = await start(project, { launch: keys({ names, ids: [row?.id] }, true) });
      assert.equal(await program.runToEnd(), 0, Object.values(program.output).join(''));

      const results = program.events('sharpstep/testResult').filter(({ method }) => method !== 'Changing');
      assert.deepEqual(
        results.map(({ name, method }) => (name === row?.name || name.startsWith('One mug') ? name : method)).sort(),
        [...everywhere, ...ofOpenClasses, 'One mug. No more', row?.name].sort(),
      );
      assert.equal(results.find(({ method }) => method === 'Inherited')?.declaringClass, 'Shapes.Base');

      // Some rows differ in each process, so the same list shows that none was made for this run.
      const one = await start(project, { launch: keys({ names: ['Shapes.Methods.Plain'] }, true) });
      assert.equal(await one.runToEnd(), 0);
      assert.match(one.output.console, /is up to date/);
      assert.deepEqual(
        one.events('sharpstep/testResult').map(({ method }) => method),
        ['Plain'],
      );
      assert.deepEqual(one.events('sharpstep/testPlan')[0].tests, program.events('sharpstep/testPlan')[0].tests);

      if (!runsAllRows && !comparedByDefault.includes(framework)) return;
      const steady = (all: string[]) => all.map((name) => name.replace(/(?<=Changing).*/, '')).sort();
      const { tests = [] } = program.events('sharpstep/testPlan')[0];
      const expected = await namesByDotnetTest(
        project.directory,
        refusedByDotnetTest.includes(framework) ? 'run' : 'test',
      );
      assert.deepEqual(steady(tests.map(({ name }) => name)), steady(expected));
    });

    if (!runsAllRows && framework !== 'NUnit under VSTest') return;

    it('run by their class, though the ids of its rows differ in each process', async () => {
      ['Shapes.cs', 'Rows.cs'].forEach(add);
      const program = await start(project, { launch: keys({ names: ['Shapes.Listed'] }, true) });
      assert.equal(await program.runToEnd(), 0);
      const ran = program.events('sharpstep/testResult').map(({ name }) => /Changing|One mug/.exec(name)?.[0]);
      assert.deepEqual(ran.sort(), ['Changing', 'Changing', 'One mug']);
    });

    it("are chosen by the language server's filters, whatever their shape", async () => {
      const file = add('Shapes.cs');
      const server = new LanguageClient();
      const tests = flattened(await server.tests(uriOf(file)).finally(() => server.end()));
      const methods = ['Plain', 'WithRows', 'Generic', 'Nested', 'Inherited', 'OfGenericClass'];
      const chosen = tests.filter(({ name }) => [...methods, 'Whole', 'Sized'].includes(name));
      const filter = chosen.map((test) => `(${test.filter})`).join('|');

      const program = await start(project, { launch: keys({ filter }, true) });
      assert.equal(await program.runToEnd(), 0, Object.values(program.output).join(''));
      const ran = program.events('sharpstep/testResult').map(({ name }) => /\w+(?= ?[<(]|$)/.exec(name)?.[0]);
      assert.deepEqual(ran.sort(), [...everywhere, ...ofOpenClasses].sort());
    });
  });
}
