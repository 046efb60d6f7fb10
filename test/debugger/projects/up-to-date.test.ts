// The program's own output tells whether it was built from the files as they are. The tests share one project.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { dotnet, eventually, skipOn, temporaryDirectory } from '../../support';
import { Census, classWith, projectWith } from '../../support/census';
import { serverOfBuilds } from '../../support/compiler';
import { sdkDirectory, sdkRoot } from '../../support/dotnet';
import { applied, EditableProject, pagesOf, webLaunch } from '../../support/editing';
import { initializedSession } from '../../support/launching';
import { runsAllRows } from '../../support/projects';

const rarely = runsAllRows ? it : it.skip;
const checked = '<CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>';

describe('launching a project that has been built', () => {
  let project: Census;
  before(async () => {
    project = new Census();
    await project.buildsOnce({ Lib: '1', 'data.content': '1', overflow: 'wraps' });
  });
  afterEach(() => Object.assign(project, { variables: {}, keys: {} }));

  /** Goes back to what the other tests expect, with no build of its own. */
  async function withFile(file: string, text: string, test: () => Promise<void>): Promise<void> {
    const before = fs.existsSync(project.pathOf(file)) ? project.read(file) : undefined;
    project.restore(file, text);
    try {
      await test();
    } finally {
      if (before === undefined) project.remove(file);
      else project.write(file, before);
    }
  }

  it('builds nothing for what the build does not read, and still reloads edits', async () => {
    project.variables = { UNRELATED: '1' };
    project.write('README.md', 'Beside the projects.');
    assert.equal((await project.run()).hasBuilt, false);

    const adapter = { env: { XDG_CACHE_HOME: project.cache } };
    const program = await project.start('App', { launch: { stopAtEntry: true }, adapter });
    await program.nextStop();
    assert.match(program.output.console, /is up to date/);
    const [{ assemblies }] = program.events('sharpstep/build');
    assert.deepEqual(assemblies.map(({ projectName }) => projectName).sort(), ['App', 'Lib']);
    if (!runsAllRows) return;
    project.edit('App/Program.cs', '"arguments"', '"reloaded", 1); Print("arguments"');
    await applied(program);
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /^reloaded=1$/m);
  });

  it('starts MSBuild once after an edit, with its servers, and not at all without', async function () {
    skipOn(this, 'win32', 'the stand-in for dotnet is a shell script');
    const folder = temporaryDirectory();
    const calls = path.join(folder, 'calls');
    const script = `#!/bin/sh\necho "$1" >>'${calls}'\nexec '${sdkRoot}/dotnet' "$@"\n`;
    fs.writeFileSync(path.join(folder, 'dotnet'), script, { mode: 0o755 });
    project.variables = { PATH: `${folder}:${process.env.PATH}` };
    await project.run();
    fs.rmSync(calls);
    project.write('Lib/Lib.cs', classWith('Lib', 2));
    await project.buildsOnce({ Lib: '2' });
    assert.equal(fs.readFileSync(calls, 'utf8').match(/^build$/gm)?.length, 1);
    assert.ok(serverOfBuilds(String(process.env.SharedCompilationId)));
  });

  it('gets sources, resources and content that are restored to an older date', async () => {
    project.restore('Lib/Lib.cs', classWith('Lib', 3));
    project.restore('Lib/data.content', '3');
    project.restore('App/text.embedded', '3');
    project.restore('linked/deep/Linked.cs', classWith('Linked', 3));
    await project.buildsOnce({ Lib: '3', 'data.content': '3', 'App.text.embedded': '3', Linked: '3' });
  });

  it('gets an edit that keeps the size and the date', async () => {
    project.restore('App/text.embedded', '4');
    project.restore('Lib/data.content', '4');
    await project.buildsOnce({ 'App.text.embedded': '4', 'data.content': '4' });
  });

  it('gets a new import, and a variable, that MSBuild would not compile for', async () => {
    await withFile('Directory.Build.targets', projectWith(checked), () => project.buildsOnce({ overflow: 'throws' }));
    await project.buildsOnce({ overflow: 'wraps' });
    project.variables = { CENSUS_CHECKED: 'true', CENSUS_TOKEN: 'hunter2-token' };
    await project.buildsOnce({ overflow: 'throws', arguments: 'hunter2-token' });
    for (const record of project.records) assert.doesNotMatch(fs.readFileSync(record, 'latin1'), /hunter2/);
  });

  it('builds once for two launches at a time', async () => {
    project.write('Lib/Lib.cs', classWith('Lib', 5));
    const runs = await Promise.all([project.run(), project.run()]);
    assert.deepEqual(runs.map(({ facts, hasBuilt }) => `${facts.Lib} ${hasBuilt}`).sort(), ['5 false', '5 true']);
  });

  it('replaces what someone else has built with other properties', async () => {
    const shared = '-p:UseSharedCompilation=true';
    project.write('Lib/data.content', 'passing');
    await dotnet(project.pathOf('App'), 'build', '--no-incremental', '-p:CENSUS_CHECKED=true', shared);
    project.restore('Lib/data.content', '5');
    await project.buildsOnce({ overflow: 'wraps', 'data.content': '5' });
  });

  it('always builds with a custom target, and gets a file that changes during the build', async () => {
    const edit = `<WriteLinesToFile File="Lib.cs" Lines="@(Late)" Overwrite="true" WriteOnlyWhenDifferent="true" />`;
    const target = `<Target Name="Late" AfterTargets="CoreCompile">
      <ReadLinesFromFile File="../late.txt"><Output TaskParameter="Lines" ItemName="Late" /></ReadLinesFromFile>
      ${edit}<Touch Files="@(IntermediateAssembly)" /></Target>`;
    project.write('late.txt', classWith('Lib', 6));
    await withFile('Lib/Directory.Build.targets', projectWith('', target), async () => {
      assert.equal((await project.run()).facts.Lib, '5');
      assert.equal((await project.run()).facts.Lib, '6');
      const { hasBuilt, console } = await project.run();
      assert.ok(hasBuilt);
      assert.match(console, /Lib\.csproj is built at every launch.* the target Late of Directory\.Build\.targets/);
    });
  });

  rarely('gets files that are added, renamed and removed', async () => {
    project.write('Lib/New/Added.cs', classWith('Added', 1));
    project.write('Lib/added.content', '1');
    await project.buildsOnce({ Added: '1', 'added.content': '1' });
    fs.renameSync(project.pathOf('Lib/New/Added.cs'), project.pathOf('Lib/New/Added.txt'));
    await project.buildsOnce({ Added: undefined });
    fs.renameSync(project.pathOf('Lib/New/Added.txt'), project.pathOf('Lib/New/Added.cs'));
    await project.buildsOnce({ Added: '1' });
    for (const file of ['Lib/New', 'Lib/added.content', 'App/text.embedded']) project.remove(file);
    await project.buildsOnce({ Added: undefined, 'added.content': undefined, 'App.text.embedded': undefined });
    project.restore('linked/deep/deeper/Far.cs', classWith('Far', 1));
    await project.buildsOnce({ Far: '1' });
  });

  rarely('gets a folder that is swapped for an older one', async () => {
    project.restore('spare/Linked.cs', classWith('Linked', 'spare'));
    project.restore('linked/deep/Linked.cs', classWith('Linked', 'first'));
    await project.buildsOnce({ Linked: 'first' });
    project.remove('linked/deep');
    fs.renameSync(project.pathOf('spare'), project.pathOf('linked/deep'));
    await project.buildsOnce({ Linked: 'spare' });
  });

  const appearing: Record<string, [text: string, facts: Record<string, string>]> = {
    'flags/on': ['', { flag: 'on' }],
    'imports/new.props': [projectWith(checked), { overflow: 'throws' }],
    'App/App.csproj.user': [projectWith(checked), { overflow: 'throws' }],
    'Directory.Packages.props': [projectWith('<Version>7.0.0</Version>'), { version: '7.0.0' }],
    'Directory.Build.rsp': ['-p:CENSUS_CHECKED=true', { overflow: 'throws' }],
    'App/runtimeconfig.template.json': ['{ "configProperties": { "Setting": "new" } }', { setting: 'new' }],
    'NuGet.Config': ['<configuration />', {}],
    'global.json': [JSON.stringify({ sdk: { version: path.basename(sdkDirectory) } }), {}],
  };
  for (const [file, [text, facts]] of Object.entries(appearing)) {
    rarely(`gets a ${file} that comes and goes`, async () => {
      const before = (await project.run()).facts;
      await withFile(file, text, () => project.buildsOnce(facts));
      await project.buildsOnce({ ...before, flag: undefined });
    });
  }

  rarely('fails with an .editorconfig or a global.json that makes the build fail', async () => {
    await withFile('Lib/Unused.cs', 'class Unused { void Do() { int unused; } }', async () => {
      await project.run();
      const strict = '[*.cs]\ndotnet_diagnostic.CS0168.severity = error';
      await withFile('.editorconfig', strict, () => assert.rejects(project.run(), /CS0168/));
    });
    await project.run();
    await withFile('global.json', '{ "sdk": { "version": "99.0.100" } }', () => assert.rejects(project.run(), /99\.0/));
  });

  rarely('gets a file that a .resx links to', async () => {
    const link =
      '<data name="Note" type="System.Resources.ResXFileRef, System.Windows.Forms"><value>..\\note.txt;System.String, mscorlib, Version=4.0.0.0;utf-8</value></data>';
    project.restore('note.txt', '1');
    await withFile('App/Texts.resx', `<root>${link}</root>`, async () => {
      await project.buildsOnce({ Note: '1' });
      project.restore('note.txt', '2');
      await project.buildsOnce({ Note: '2' });
    });
  });

  rarely('gets a new commit into the version', async function () {
    skipOn(this, 'wine', 'there is no git');
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    const git = (...args: string[]) =>
      execFileSync('git', [...identity, ...args], { cwd: project.directory, encoding: 'utf8' }).trim();
    await project.run();
    git('init', '--quiet');
    for (const message of ['one', 'two']) {
      git('commit', '--quiet', '--allow-empty', '--message', message);
      await project.buildsOnce({ version: `1.0.0+${git('rev-parse', 'HEAD')}` });
    }
    project.remove('.git');
    await project.buildsOnce({ version: '1.0.0' });
  });

  rarely('reads launchSettings.json anew, and builds for a property that it names', async () => {
    const settings = (more: object) => JSON.stringify({ profiles: { own: { commandName: 'Project', ...more } } });
    const file = 'App/Properties/launchSettings.json';
    await withFile(file, settings({ environmentVariables: { PROFILED: '1' } }), async () => {
      await project.buildsOnce({ profile: '1' });
      project.write(file, settings({ environmentVariables: { PROFILED: '2' } }));
      const { facts, hasBuilt } = await project.run();
      assert.deepEqual([facts.profile, hasBuilt], ['2', false]);
      project.write(file, settings({ workingDirectory: '$(TargetDir)' }));
      await project.buildsOnce();
    });
  });

  rarely('keeps each configuration apart, and builds when told to', async () => {
    await project.run();
    project.keys = { configuration: 'Release' };
    await project.buildsOnce({ configuration: 'Release' });
    project.keys = {};
    const { facts, hasBuilt } = await project.run();
    assert.deepEqual([facts.configuration, hasBuilt], ['Debug', false]);
    const output = path.dirname(project.pathOf(project.built('App', 'bin', 'App.dll')));
    await dotnet(project.pathOf('App'), 'build', '--configuration', 'Release', '--output', output);
    await project.buildsOnce({ configuration: 'Debug' });
    project.keys = { alwaysBuild: true };
    assert.ok((await project.run()).hasBuilt);
  });

  rarely(
    'makes outputs again that are removed or altered, and keeps content that the program has written',
    async () => {
      const { facts } = await project.run();
      project.remove(project.built('App', 'bin', 'Lib.dll'));
      await project.buildsOnce(facts);
      for (const name of ['App.runtimeconfig.json', 'App.dll'])
        project.write(project.built('App', 'bin', name), 'spoilt');
      project.write(project.built('Lib', 'obj', 'Lib.dll'), 'spoilt');
      await project.buildsOnce(facts);
      project.remove('Lib/obj');
      await project.buildsOnce(facts);
      project.write(project.built('App', 'bin', 'data.content'), 'written');
      for (const value of ['7', '8']) {
        project.restore('Lib/Lib.cs', classWith('Lib', value));
        await project.buildsOnce({ Lib: value, 'data.content': 'written' });
      }
      project.write('Lib/data.content', '8');
      await project.buildsOnce({ 'data.content': '8' });
    },
  );

  rarely('runs nothing old after a build that has failed or was cancelled', async () => {
    project.write('Lib/Lib.cs', classWith('Lib', 9));
    await withFile('App/Broken.cs', 'broken', async () => {
      for (let tries = 0; tries < 2; tries++) await assert.rejects(project.run(), /error CS/);
    });
    project.restore('Lib/Lib.cs', classWith('Lib', 10));
    await project.buildsOnce({ Lib: '10' });

    project.write('Lib/Lib.cs', classWith('Lib', 11));
    const session = await initializedSession({ env: { XDG_CACHE_HOME: project.cache } });
    const { client } = session;
    const launch = { project: project.pathOf('App'), logging: { buildOutput: true } };
    const launching = client.request('launch', launch).catch(() => undefined);
    assert.ok(await eventually(() => /Lib -> /.test(session.output.console)));
    await client.request('disconnect', {});
    await launching;
    project.restore('Lib/Lib.cs', classWith('Lib', 12));
    await project.buildsOnce({ Lib: '12' });
  });

  rarely('takes a damaged or a foreign record for none, and still gets an older file', async () => {
    await project.run();
    const texts = project.records.map((record) => fs.readFileSync(record));
    project.records.forEach((record, index) => fs.writeFileSync(record, texts[(index + 1) % texts.length]));
    await project.buildsOnce();
    for (const record of project.records) fs.truncateSync(record, 1000);
    project.restore('Lib/Lib.cs', classWith('Lib', 13));
    project.restore('Lib/data.content', '13');
    await project.buildsOnce({ Lib: '13', 'data.content': '13' });

    // As if it had been edited while the compiler ran.
    for (const record of project.records) fs.rmSync(record);
    project.write('Lib/Lib.cs', classWith('Lib', 14));
    const compiled = ['Lib.dll', 'Lib.pdb', 'refint/Lib.dll'].map((name) => project.built('Lib', 'obj', name));
    for (const file of compiled) fs.utimesSync(project.pathOf(file), new Date(), new Date());
    await project.buildsOnce({ Lib: '14' });
  });

  rarely('always builds where an evaluation reads what no record shows', async () => {
    project.write('version.txt', '2.0.0');
    const reading = projectWith(
      `<Version>$([System.IO.File]::ReadAllText('$(MSBuildThisFileDirectory)version.txt'))</Version>`,
    );
    await withFile('Directory.Packages.props', reading, async () => {
      assert.equal((await project.run()).facts.version, '2.0.0');
      project.write('version.txt', '3.0.0');
      assert.equal((await project.run()).facts.version, '3.0.0');
    });
    await withFile('Directory.Build.targets', projectWith('<PostBuildEvent>echo built</PostBuildEvent>'), async () => {
      await project.run();
      assert.match((await project.run()).console, /the task Exec/);
    });
  });

  rarely('heeds a custom target only where its condition can change', async () => {
    const target = (when: string) =>
      projectWith('', `<Target Name="Own" BeforeTargets="Build" Condition="${when}"><Error Text="It ran." /></Target>`);
    await withFile('Directory.Build.targets', target("'$(Configuration)' == 'Release'"), () => project.buildsOnce());
    await withFile('Directory.Build.targets', target("Exists('../wanted')"), async () => {
      await project.run();
      await withFile('wanted', '', () => assert.rejects(project.run(), /It ran/));
    });
  });

  rarely('gets what a generator makes, after a change of it or of its files', async () => {
    const roslyn =
      '<Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll" Private="false" />';
    project.write('Maker/Maker.csproj', `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>${roslyn}</ItemGroup></Project>`);
    const maker = (prefix: string) => `using Microsoft.CodeAnalysis;
      [Generator] public class Maker : IIncrementalGenerator {
        public void Initialize(IncrementalGeneratorInitializationContext context) =>
          context.RegisterSourceOutput(context.AdditionalTextsProvider, (output, file) =>
            output.AddSource("Made", $$"""class Made { public const string Value = "${prefix}{{file.GetText()}}"; }"""));
      }`;
    project.write('Maker/Maker.cs', maker('a'));
    project.restore('made.txt', '1');
    const items = `<ProjectReference Include="../Maker/Maker.csproj" OutputItemType="Analyzer" ReferenceOutputAssembly="false" />
      <AdditionalFiles Include="../made.txt" />`;
    await withFile('imports/maker.props', projectWith('', `<ItemGroup>${items}</ItemGroup>`), async () => {
      await project.buildsOnce({ Made: 'a1' });
      project.restore('made.txt', '2');
      await project.buildsOnce({ Made: 'a2' });
      project.restore('Maker/Maker.cs', maker('b'));
      await project.buildsOnce({ Made: 'b2' });
    });
  });

  rarely('builds after an SDK has been installed', async function () {
    skipOn(this, 'win32', 'the installation is made of links');
    const root = temporaryDirectory();
    fs.copyFileSync(path.join(sdkRoot, 'dotnet'), path.join(root, 'dotnet'));
    for (const name of ['host', 'shared', 'packs']) fs.symlinkSync(path.join(sdkRoot, name), path.join(root, name));
    const install = (version: string) => fs.symlinkSync(sdkDirectory, path.join(root, 'sdk', version));
    fs.mkdirSync(path.join(root, 'sdk'));
    install(path.basename(sdkDirectory));
    project.variables = { PATH: `${root}:${process.env.PATH}` };
    await project.buildsOnce();
    install(`${path.basename(sdkDirectory)}-preview`);
    await project.buildsOnce();
  });

  rarely('makes a copy again that lies outside the project', async () => {
    await withFile('imports/out.props', projectWith('<OutputPath>../out</OutputPath>'), async () => {
      const { facts } = await project.run();
      const [framework] = fs.readdirSync(project.pathOf('out'));
      project.write(`out/${framework}/Lib.dll`, 'spoilt');
      await project.buildsOnce(facts);
    });
  });

  rarely('gets a referenced assembly, and a package, that is replaced under the same name', async function () {
    this.timeout(3 * this.timeout());
    const make = async (value: number, ...command: string[]) => {
      project.write('Part/Part.csproj', '<Project Sdk="Microsoft.NET.Sdk" />');
      project.write('Part/Part.cs', classWith('Part', value));
      await dotnet(project.pathOf('Part'), ...command);
    };
    const using = (item: string, properties = '') => projectWith(properties, `<ItemGroup>${item}</ItemGroup>`);
    await withFile('App/Inlined.cs', 'public class Inlined { public const string Value = Part.Value; }', async () => {
      await withFile(
        'imports/part.props',
        using('<Reference Include="Part" HintPath="../libs/Part.dll" />'),
        async () => {
          for (const value of [1, 2]) {
            await make(value, 'build');
            project.restore('libs/Part.dll', fs.readFileSync(project.pathOf(project.built('Part', 'bin', 'Part.dll'))));
            await project.buildsOnce({ Part: `${value}`, Inlined: `${value}` });
          }
        },
      );

      const feed = `<RestoreSources>${project.pathOf('feed')}</RestoreSources><RestorePackagesPath>${project.pathOf('cache')}</RestorePackagesPath>`;
      const at = (version: string) => using(`<PackageReference Include="Part" Version="${version}" />`, feed);
      await withFile('imports/part.props', at('1.0.0'), async () => {
        for (const value of [3, 4]) {
          await make(value, 'pack', '--output', project.pathOf('feed'));
          fs.rmSync(project.pathOf('cache'), { recursive: true, force: true });
          await project.buildsOnce({ Part: `${value}`, Inlined: `${value}` });
        }
        project.write('imports/part.props', at('1.*'));
        await project.run();
        assert.match((await project.run()).console, /the floating version of Part/);
      });
    });
  });
});

describe('launching a web app that has been built', () => {
  rarely('serves a Razor page and a static file that are restored to an older date', async () => {
    const site = new EditableProject('Site');
    site.edit('Web/Program.cs', 'app.Run', 'app.MapStaticAssets();\napp.Run');
    const serves = async (text: string, isBuilt: boolean) => {
      const program = await site.start('Web', { launch: { ...webLaunch, env: { DOTNET_ENVIRONMENT: 'Development' } } });
      const get = await pagesOf(program);
      assert.deepEqual([await get('/note'), await get('/note.txt')], [text, text.repeat(100)]);
      assert.equal(/^Building/m.test(program.output.console), isBuilt);
      await program.end();
    };
    for (const text of ['one', 'two']) {
      const files = { 'Web/Pages/Note.cshtml': `@page\n${text}`, 'Web/wwwroot/note.txt': text.repeat(100) };
      for (const [file, content] of Object.entries(files)) site.restore(file, content);
      await serves(text, true);
      await serves(text, false);
    }
  });
});
