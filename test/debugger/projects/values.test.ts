import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, dotnet, newProject, repositoryRoot } from '../../support';
import { type Project, projectIn } from '../../support/projects';
import { expandPatiently, survey, wrongOnes } from '../../support/survey';
import { assertEvaluateBack, awaken } from '../display/tree';

const fixture = (name: string): string => path.join(repositoryRoot, 'test', 'fixtures', name);

const packages = {
  'Microsoft.EntityFrameworkCore.Sqlite': '10.0.15',
  'Microsoft.EntityFrameworkCore.Proxies': '10.0.15',
  Moq: '4.21.0',
  NSubstitute: '6.2.0',
};

describe('the proxies of Entity Framework, Moq and NSubstitute', () => {
  let project: Project;
  before(async () => {
    const folder = await newProject('console', 'Proxies');
    for (const [id, version] of Object.entries(packages)) {
      await dotnet(folder, 'add', 'package', id, '--version', version, '--no-restore');
    }
    fs.copyFileSync(fixture('projects/Proxies.cs'), path.join(folder, 'Program.cs'));
    fs.copyFileSync(fixture('interpreter/Survey.cs'), path.join(folder, 'Survey.cs'));
    project = projectIn(folder);
  });

  it('show their values, with no call recorded, and no query sent until a navigation is expanded', async () => {
    const program = await debug(project, { breakAt: ['look', 'printed'], launch: { project: project.directory } });
    const hover = (expression: string) => program.evaluate(expression, { context: 'hover' });
    const expected = {
      lazy: { Rank: '2' },
      eager: { Posts: 'Count = 1' },
      mock: { Rank: '7' },
      face: { Hour: '9' },
      substitute: { Hour: '11' },
    };
    for (const [name, members] of Object.entries(expected)) {
      const rows = await expandPatiently(program, await hover(name));
      const shown = rows.filter((row) => row.name in members).map((row) => [row.name, row.value]);
      assert.deepEqual(Object.fromEntries(shown), members, name);
    }
    assert.ok((await program.variable('lazy', 'Posts')).presentationHint?.lazy);
    const [entry, query] = [(await hover('entry')).result, (await hover('query')).result];

    await program.continue();
    assert.equal((await awaken(program, await program.variable('lazy', 'Posts'))).value, 'Count = 2');
    await program.runToEnd();
    assert.equal(program.output.stdout, `${entry}\n${query.slice(1, -1)}\n1 posts\n0 and 0 calls\n`);
  });

  it('show each property as the program computes it', async () => {
    const findings = await survey(project);
    assert.ok(findings.filter(({ isLazy }) => !isLazy).length > 50);
    assert.deepEqual(wrongOnes(findings), []);
  });
});

describe('F# unions', () => {
  it('read as the program prints them, however they are stored', async () => {
    const project = await newProject('console', 'Unions', '--language', 'F#');
    fs.copyFileSync(fixture('projects/Unions.fs'), path.join(project, 'Program.fs'));
    const program = await debug(projectIn(project), { breakAt: 'look', launch: { project } });
    const shown = await expandPatiently(program, await program.variable('printed'));
    const { nothing, named, person } = await program.locals();
    assert.deepEqual([nothing, named, person], ['Nothing', '{a name}', 'Person { Name = "Ann", Shape = Circle 1.5 }']);
    assert.deepEqual(await program.children('range'), { low: '1', high: '9', 'Raw View': '{Program.Reading}' });
    await assertEvaluateBack(program, await program.childVariables('range'));

    await program.runToEnd();
    assert.deepEqual(
      shown.map(({ value }) => value),
      program.output.stdout.trimEnd().split('\n'),
    );
  });
});
