// Each row starts one project both ways, and compares what the program sees.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../../../adapter/client/protocol';
import {
  compile,
  debug,
  type Fixture,
  newProject,
  repositoryRoot,
  runtimeEnvironment,
  runtimeMajor,
  sharpstep,
  skipOn,
  start,
} from '../../support';
import { executable } from '../../support/dotnet';
import { folderWith, refusalOf } from '../../support/launching';
import { addRows, type Project, projectIn, runDotnet, runsAllRows } from '../../support/projects';

interface Seen {
  executable: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

interface Row {
  name: string;
  properties?: string;
  /** Properties that a target sets before `ComputeRunArguments`. */
  computed?: string;
  profiles?: Record<string, object>;
  launch?: Configuration;
  /** What says the same as `launch` to `dotnet run`. */
  options?: string[];
  /** The arguments that both must give, which shows that the row does what its name says. */
  args: string[];
  /** Where Sharpstep differs on purpose: the program's folder, from the project's, and its arguments. */
  instead?: { cwd?: string; args?: string[] };
  console?: RegExp;
  isRare?: boolean;
  /** Its executable becomes the program. */
  needsExec?: boolean;
}

const host = '%HOST_FOLDER%/Witness.dll';
const local = (profile: object) => ({ local: { commandName: 'Project', ...profile } });
const hosted = (profile: object) => ({ hosted: { commandName: 'Executable', ...profile } });

const rows: Row[] = [
  { name: 'a program that starts itself', launch: { args: ['again'] }, options: ['--', 'again'], args: ['copy'] },
  {
    name: "StartArguments, which beat a profile's, and RunWorkingDirectory",
    properties: '<StartArguments>--dry-run "a b"</StartArguments><RunWorkingDirectory>data</RunWorkingDirectory>',
    profiles: local({ commandLineArgs: 'unused' }),
    args: ['--dry-run', 'a b'],
    console: /the profile "local" gives no arguments/,
  },
  {
    name: 'RunArguments, and what a target adds to them',
    properties: '<RunArguments>one</RunArguments><StartArguments>unused</StartArguments>',
    computed: '<RunArguments>$(RunArguments) two</RunArguments><RunWorkingDirectory>data</RunWorkingDirectory>',
    args: ['one', 'two'],
  },
  {
    name: 'a profile with variables in it',
    profiles: local({
      commandLineArgs: '%OWN_HOME% %CITY% 100%UNSET%CITY% $HOME $(TargetPath)',
      applicationUrl: 'http://localhost:5000/%CITY%',
      environmentVariables: { DATA: '%OWN_HOME%/data', EMPTY: '', CITY: 'not %CITY%', ODD: '%%CITY%%%DATA%%' },
    }),
    args: ['/home/ada', 'Bad', 'Tölz', '100%UNSETBad', 'Tölz', '$HOME', '$(TargetPath)'],
  },
  {
    name: 'an Executable profile that comes first',
    properties: '<StartArguments>unused</StartArguments>',
    profiles: {
      iis: { commandName: 'IISExpress' },
      ...hosted({ executablePath: 'dotnet', commandLineArgs: `"${host}" plug-in`, workingDirectory: '../data' }),
      ...local({}),
    },
    args: ['plug-in'],
  },
  {
    name: "a profile's workingDirectory, as Visual Studio takes it",
    properties: '<RunWorkingDirectory>obj</RunWorkingDirectory>',
    profiles: local({ workingDirectory: '$(ProjectDir)\\data' }),
    args: [],
    instead: { cwd: 'data' },
  },
  {
    name: 'launch keys, which beat the project and the profile, with no app host',
    properties:
      '<UseAppHost>false</UseAppHost><StartArguments>old</StartArguments><StartWorkingDirectory>obj</StartWorkingDirectory>',
    profiles: local({ workingDirectory: 'bin', environmentVariables: { CITY: 'Ulm' } }),
    launch: { args: ['new'], cwd: 'data', env: { CITY: 'Köln' } },
    options: ['--environment', 'CITY=Köln', '--', 'new'],
    args: ['old', 'new'],
    instead: { cwd: 'data', args: ['new'] },
    console: /"args" replaces the arguments/,
  },
  {
    name: 'a script that becomes the program, and a profile with no file',
    needsExec: true,
    computed: '<RunArguments>"$(RunCommand)" inside</RunArguments><RunCommand>./wrap.sh</RunCommand>',
    launch: { launchSettingsProfile: 'absent' },
    options: ['--launch-profile', 'absent'],
    args: ['inside'],
    console: /The profile "absent" is ignored/,
  },
  ...[
    { name: 'nothing set', args: [] },
    {
      name: 'no app host',
      properties: '<UseAppHost>false</UseAppHost>',
      profiles: local({ commandLineArgs: 'unused' }),
      args: [],
    },
    {
      name: 'its own runtime',
      properties: '<SelfContained>true</SelfContained><StartArguments>x</StartArguments>',
      args: ['x'],
    },
    {
      name: 'StartProgram',
      properties:
        '<StartAction>Program</StartAction><StartProgram>dotnet</StartProgram><StartArguments>"$(HOST_FOLDER)/Witness.dll" x</StartArguments>',
      args: ['x'],
    },
    {
      name: 'escapes in RunArguments',
      properties: String.raw`<RunArguments>a%3Bb;c "d \"e\"" &lt;f&gt; g\h '世 界' ""</RunArguments>`,
      args: ['a;b;c', 'd "e"', '<f>', 'g\\h', "'世", "界'", ''],
    },
    {
      name: 'a named profile, whose arguments "args" replaces',
      profiles: { ...local({}), Other: { commandName: 'Project', commandLineArgs: 'old' } },
      launch: { launchSettingsProfile: 'Other', args: ['new'] },
      options: ['--launch-profile', 'Other', '--', 'new'],
      args: ['new'],
    },
    {
      name: 'profiles turned off',
      profiles: local({ commandLineArgs: 'unused' }),
      launch: { launchSettingsProfile: null },
      options: ['--no-launch-profile'],
      args: [],
    },
    {
      name: 'an executable along PATH',
      needsExec: true,
      profiles: hosted({
        executablePath: 'env',
        commandLineArgs: `A=b dotnet "${host}" x`,
        applicationUrl: 'http://unused',
      }),
      args: ['x'],
    },
    {
      name: "an executable under the project's folder",
      needsExec: true,
      profiles: hosted({
        executablePath: 'wrap.sh',
        commandLineArgs: `dotnet "${host}"`,
        workingDirectory: '%HOST_FOLDER%',
      }),
      args: [],
    },
    {
      name: 'a relative workingDirectory',
      profiles: local({ workingDirectory: 'data' }),
      args: [],
      instead: { cwd: 'data' },
    },
  ].map((row) => ({ ...row, isRare: true })),
];

/** What the SDK sets for its own builds and does not take back, and what a shell keeps. */
const accidental = /^(MSBUILD|DOTNET_HOST_PATH$|_$|SHLVL$|PWD$|OLDPWD$|UseSharedCompilation$)/i;

function seenIn(printed: string): Seen {
  const seen = JSON.parse(/^seen (.*)/m.exec(printed)?.[1] ?? assert.fail(printed)) as Seen;
  return { ...seen, env: Object.fromEntries(Object.entries(seen.env).filter(([name]) => !accidental.test(name))) };
}

function writeProfiles(folder: string, profiles: Row['profiles']): void {
  const file = path.join(folder, 'Properties', 'launchSettings.json');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (profiles) fs.writeFileSync(file, JSON.stringify({ profiles }));
  else fs.rmSync(file, { force: true });
}

describe('a project starts as under dotnet run', () => {
  let project: Project;
  let otherProgram: Fixture;
  before(async () => {
    const folder = await newProject('console', 'My.Größe');
    fs.copyFileSync(path.join(repositoryRoot, 'test', 'fixtures', 'Witness.cs'), path.join(folder, 'Program.cs'));
    fs.mkdirSync(path.join(folder, 'data'));
    fs.writeFileSync(path.join(folder, 'wrap.sh'), '#!/bin/sh\nexport WRAPPED=yes\nexec "$@"\n', { mode: 0o755 });
    addRows(folder, rows);
    project = projectIn(folder);
    otherProgram = await compile('Witness');
  });
  const variablesOf = (row: number) => ({
    ROW: String(row),
    OWN_HOME: '/home/ada',
    CITY: 'Bad Tölz',
    HOST_FOLDER: path.dirname(otherProgram.dll),
    DOTNET_ROOT_X64: '',
  });

  for (const [index, row] of rows.entries()) {
    if (row.isRare && !runsAllRows) continue;
    it(`with ${row.name}`, async function () {
      if (row.name.includes('variables')) skipOn(this, 'wine', 'the SDK there, 10.0.100, does not expand them');
      if (row.needsExec) skipOn(this, 'win32', 'no process can become another program');
      if (row.name.includes('Executable')) skipOn(this, 'wine', 'the SDK there, 10.0.100, passes over such profiles');
      const { directory } = project;
      writeProfiles(directory, row.profiles);
      const env = variablesOf(index);
      const program = await start(project, {
        launch: { project: directory, ...row.launch },
        adapter: { cwd: directory, env },
      });
      assert.equal(await program.runToEnd(), 0);
      if (row.console) assert.match(program.output.console, row.console);

      const { printed } = await runDotnet(directory, ['run', '--no-build', ...(row.options ?? [])], {
        ...runtimeEnvironment,
        ...env,
      });
      const expected = seenIn(printed);
      assert.deepEqual(expected.args, row.args);
      const { cwd = expected.cwd, args = expected.args } = row.instead ?? {};
      assert.deepEqual(seenIn(program.output.stdout), { ...expected, args, cwd: path.resolve(directory, cwd) });
    });
  }

  it("under trace, in the terminal's folder unless the project sets one", async () => {
    writeProfiles(project.directory, undefined);
    const here = folderWith({});
    const folderUnder = async (row: number) => {
      const args = ['trace', project.directory, '--at', `Program.cs:${project.marker('tell').line}`];
      return seenIn((await sharpstep(args, { cwd: here, env: variablesOf(row) })).stdout).cwd;
    };
    assert.deepEqual([await folderUnder(0), await folderUnder(1)], [here, path.join(project.directory, 'data')]);
  });

  it('and a library is debugged in the host that its profile names', async () => {
    const folder = await newProject('classlib', 'Plug In');
    const source = 'public static class Plugin { public static int Run(int seed) {\nreturn seed * 2; // @plugged\n} }';
    fs.writeFileSync(path.join(folder, 'Class1.cs'), source);
    const { dll } = await compile('PluginHost');
    writeProfiles(folder, hosted({ executablePath: dll, commandLineArgs: '$(TargetPath)' }));
    const program = await debug(projectIn(folder), { breakAt: 'plugged', launch: { project: folder } });
    assert.equal((await program.locals()).seed, '21');
    assert.equal(await program.runToEnd(), 42);
  });

  it('or by its assembly, if its app host is for another system', async () => {
    writeProfiles(project.directory, undefined);
    const env = { RunCommand: path.join(project.directory, 'bin', 'Debug', `net${runtimeMajor}.0`, 'My.Größe.exe') };
    fs.mkdirSync(path.dirname(env.RunCommand), { recursive: true });
    fs.writeFileSync(env.RunCommand, 'MZ', { mode: 0o755 });
    const program = await start(project, { launch: { project: project.directory }, adapter: { env } });
    assert.equal(await program.runToEnd(), 0);
    assert.equal(path.basename(seenIn(program.output.stdout).executable), executable('dotnet'));
  });

  it('or is refused when its executable never becomes .NET', async () => {
    writeProfiles(project.directory, hosted({ executablePath: 'hostname' }));
    assert.match(
      await refusalOf('launch', { project: project.directory }),
      /hostname(\.exe)? exited with code 0 without becoming/,
    );
  });
});
