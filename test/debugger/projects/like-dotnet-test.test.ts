// Each row runs one project's tests both ways, and compares which ran, with what variable, and how the run ended.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { newProject, start } from '../../support';
import { addRows, editProject, type Project, runDotnet, runsAllRows } from '../../support/projects';
import { executableWith, platformRunner, withTests, xunit3With } from '../../support/test-projects';

interface Row {
  name: string;
  properties?: string;
  filter?: string;
  /** What says the same as `filter` to `dotnet test`, if not `--filter`. */
  options?: string[];
  /** Where `dotnet test` refuses the row: the row that means the same to it. */
  means?: string;
  /** The lines that both must leave, which shows that the row does what its name says. */
  ran: string[];
  /** The outcomes that differ from one pass for each line of `ran`. */
  results?: string[];
  isRare?: boolean;
}

const runSettings = (configuration: string) => `\uFEFF<?xml version="1.0" encoding="utf-8"?>\r
<RunSettings>\r
  <!-- <RunConfiguration><TestCaseFilter>Drops</TestCaseFilter></RunConfiguration> -->\r
  <RunConfiguration>${configuration}</RunConfiguration>\r
</RunSettings>`;

const files = {
  'safe.runsettings': runSettings(`
    <TestCaseFilter>TestCategory!=Destructive&amp;FullyQualifiedName!~CartTests.F</TestCaseFilter>
    <EnvironmentVariables><DATABASE><![CDATA[a <copy>]]></DATABASE></EnvironmentVariables>`),
  'strict.runsettings': runSettings('<TreatNoTestsAsError>true</TreatNoTestsAsError><DesignMode>true</DesignMode>'),
  'safe.rsp': '# Never these.\n--filter "TestCategory!=Destructive"\n',
};

const settings = (file: string) => `<RunSettingsFilePath>$(MSBuildProjectDirectory)\\${file}</RunSettingsFilePath>`;
const options = (text: string) => `<TestingPlatformCommandLineArguments>${text}</TestingPlatformCommandLineArguments>`;
const either = 'FullyQualifiedName~Adds|FullyQualifiedName~Drops';
const rare = (...rows: Row[]) => rows.map((row) => ({ ...row, isRare: true }));

const settingsAndFilter: Row = {
  name: 'a filter in the settings and one of the user',
  properties: settings('safe.runsettings'),
  filter: either,
  ran: ['Adds on a <copy>'],
};
const settingsAlone: Row = {
  name: 'a filter in the settings',
  properties: settings('safe.runsettings'),
  ran: ['Adds on a <copy>', 'Counts on a <copy>'],
};
const retries: Row = {
  name: 'tests that are retried',
  filter: 'Flickers|Founders',
  ran: ['Flickers', 'Flickers', 'Founders', 'Founders', 'Founders'],
  results: ['Flickers passed', 'Founders failed'],
};
const platformFilters: Row[] = [
  {
    name: "a filter in the project's options",
    properties: options('--filter "TestCategory!=Destructive&amp;FullyQualifiedName!~CartTests.F"'),
    ran: ['Adds', 'Counts'],
    isRare: true,
  },
  {
    name: "a filter in the project's options and one of the user",
    properties: options('--filter=TestCategory!=Destructive'),
    filter: either,
    means: `(TestCategory!=Destructive)&(${either})`,
    ran: ['Adds'],
  },
  {
    name: "settings in the project's options",
    properties: options('--settings safe.runsettings'),
    filter: either,
    ran: ['Adds on a <copy>'],
  },
];

interface Table {
  make(): string | Promise<string>;
  symbol: string;
  onPlatform?: boolean;
  rows: Row[];
}

/** The template's version does not yet report each attempt at a test. */
const mstest = () =>
  executableWith({ MSTest: '4.5.3' }, '<Using Include="Microsoft.VisualStudio.TestTools.UnitTesting" />');

const tables: Record<string, Table> = {
  'MSTest under VSTest': {
    make: () => newProject('mstest', 'Shop.Tests'),
    symbol: 'MSTEST',
    rows: [
      settingsAlone,
      settingsAndFilter,
      ...rare(
        retries,
        {
          name: 'a filter in a property',
          properties: '<VSTestTestCaseFilter>Counts</VSTestTestCaseFilter>',
          ran: ['Counts'],
        },
        {
          name: "a filter in a property, which the user's replaces",
          properties: '<VSTestTestCaseFilter>Counts</VSTestTestCaseFilter>',
          filter: 'Adds',
          ran: ['Adds'],
        },
        {
          name: 'VSTestSetting',
          properties: `<VSTestSetting>safe.runsettings</VSTestSetting>${settings('strict.runsettings')}`,
          filter: either,
          ran: ['Adds on a <copy>'],
        },
        {
          name: 'no test, where that is an error',
          properties: settings('strict.runsettings'),
          filter: 'Nothing',
          ran: [],
        },
      ),
    ],
  },
  'MSTest on the platform': {
    make: () => edited(mstest(), { EnableMSTestRunner: 'true' }),
    symbol: 'MSTEST',
    onPlatform: true,
    rows: [
      retries,
      ...platformFilters,
      ...rare(
        {
          name: 'settings that are for VSTest',
          properties: settings('safe.runsettings'),
          filter: either,
          ran: ['Adds', 'Drops'],
        },
        {
          name: 'a response file',
          properties: options('@safe.rsp'),
          filter: either,
          means: `(TestCategory!=Destructive)&(${either})`,
          ran: ['Adds'],
        },
        {
          name: 'coverage and a report',
          properties: options('--coverage --coverage-output-format cobertura --report-trx'),
          filter: 'Adds',
          ran: ['Adds'],
        },
        { name: 'an ignored exit code', properties: options('--ignore-exit-code "2;8"'), filter: 'Nothing', ran: [] },
        { name: 'too few tests', properties: options('--minimum-expected-tests 2'), filter: 'Adds', ran: ['Adds'] },
        {
          name: 'no app host',
          properties: `<UseAppHost>false</UseAppHost>${options('--filter Counts')}`,
          ran: ['Counts'],
        },
      ),
    ],
  },
  'xUnit 2': {
    make: () => newProject('xunit', 'Shop.Tests'),
    symbol: 'XUNIT',
    rows: rare(settingsAlone, settingsAndFilter),
  },
  'NUnit under VSTest': {
    make: () => newProject('nunit', 'Shop.Tests'),
    symbol: 'NUNIT',
    rows: rare(settingsAlone, settingsAndFilter),
  },
  'NUnit on the platform': {
    make: () =>
      edited(executableWith({ NUnit: '4.3.2', NUnit3TestAdapter: '6.3.1' }, '<Using Include="NUnit.Framework" />'), {
        EnableNUnitRunner: 'true',
      }),
    symbol: 'NUNIT',
    onPlatform: true,
    rows: rare(...platformFilters),
  },
  'NUnit with its runner, under VSTest': {
    make: async () => edited(await newProject('nunit', 'Shop.Tests'), { EnableNUnitRunner: 'true', OutputType: 'Exe' }),
    symbol: 'NUNIT',
    rows: rare(settingsAndFilter),
  },
  'xUnit 3 with the VSTest adapter': {
    make: () =>
      xunit3With({ 'xunit.v3': '3.2.2', 'xunit.runner.visualstudio': '3.1.5', 'Microsoft.NET.Test.Sdk': '17.14.1' }),
    symbol: 'XUNIT',
    rows: [settingsAndFilter, ...rare(settingsAlone)],
  },
  'xUnit 3 on the platform': {
    make: () => xunit3With({ 'xunit.v3.mtp-v2': '4.0.3' }, { UseMicrosoftTestingPlatformRunner: 'true' }),
    symbol: 'XUNIT',
    onPlatform: true,
    rows: rare(
      {
        name: "a filter in the project's options",
        properties: options('--filter-not-trait TestCategory=Destructive'),
        ran: ['Adds', 'Counts', 'Fails'],
        results: ['Adds passed', 'Counts passed', 'Fails failed'],
      },
      {
        name: "a filter in the project's options and one of the user",
        properties: options('--filter-not-trait TestCategory=Destructive'),
        filter: either,
        options: ['--filter-method', '*Adds', '*Drops'],
        ran: ['Adds'],
      },
    ),
  },
  TUnit: {
    make: () => executableWith({ TUnit: '1.87.0' }),
    symbol: 'TUNIT',
    onPlatform: true,
    rows: [
      {
        name: "a filter in the project's options",
        properties: options('--treenode-filter /*/*/*/*[Category!=Destructive]'),
        ran: ['Adds', 'Counts', 'Fails'],
        results: ['Adds passed', 'Counts passed', 'Fails failed'],
      },
      ...rare({
        name: "a filter in the project's options and one of the user",
        properties: options('--treenode-filter /*/*/*/(Adds)|(Fails)'),
        filter: 'Drops|Counts|Adds',
        means: '/*/*/*/Adds',
        ran: ['Adds'],
      }),
    ],
  },
};

function edited(folder: string, properties: Record<string, string>): string {
  editProject(folder, properties);
  return folder;
}

for (const [framework, table] of Object.entries(tables)) {
  const rows = table.rows.filter(({ isRare }) => runsAllRows || !isRare);
  describe(`the tests of ${framework} run as under dotnet test`, () => {
    let project: Project;
    before(async () => {
      const folder = edited(await table.make(), { DefineConstants: table.symbol });
      addRows(folder, rows);
      project = withTests(folder, 'Selection.cs', {
        ...files,
        ...(table.onPlatform && { 'global.json': platformRunner }),
      });
    });

    if (framework === 'MSTest on the platform') {
      it('or not at all, if they would run in a child process', async () => {
        const launch = { project: project.directory, test: {}, args: ['--report-trx'] };
        const program = await start(project, { launch });
        assert.notEqual(await program.runToEnd(), 0);
        assert.match(program.output.console, /No test was run: the platform would run them in a child process/);
      });
    }

    for (const [index, row] of rows.entries()) {
      it(`with ${row.name}`, async () => {
        const { directory } = project;
        const env = { ROW: String(index), JOURNAL: path.join(directory, 'journal.txt') };
        const takeJournal = () => {
          const text = fs.existsSync(env.JOURNAL) ? fs.readFileSync(env.JOURNAL, 'utf8') : '';
          fs.rmSync(env.JOURNAL, { force: true });
          return text.replaceAll(' on nothing', '').split('\n').filter(Boolean).sort();
        };

        takeJournal();
        const launch = { project: directory, test: { filter: row.filter } };
        const program = await start(project, {
          breakAt: { marker: 'ran', logMessage: 'hit {test}' },
          exceptionFilters: [],
          launch,
          adapter: { env },
        });
        const ours = { exitCode: await program.runToEnd(), ran: takeJournal() };

        const filter = row.means ?? row.filter;
        const option = table.symbol === 'TUNIT' ? '--treenode-filter' : '--filter';
        const args = ['test', '--no-build', ...(row.options ?? (filter ? [option, filter] : []))];
        const { exitCode, printed } = await runDotnet(directory, args, row.means ? { ...env, ROW: '' } : env);
        const expected = { exitCode, ran: takeJournal() };
        assert.deepEqual(expected.ran, row.ran, printed);
        assert.deepEqual(ours, expected, Object.values(program.output).join(''));

        assert.equal(
          program.output.console.match(/^hit /gm)?.length ?? 0,
          row.ran.length,
          'Each ran under the debugger.',
        );
        const results = program
          .events('sharpstep/testResult')
          .map(({ name, outcome }) => `${name.split('.').at(-1)} ${outcome}`);
        assert.deepEqual(results.sort(), row.results ?? row.ran.map((line) => `${line.split(' ')[0]} passed`));
      });
    }
  });
}
