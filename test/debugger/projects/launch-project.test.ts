import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { platform } from '../../../adapter/platform';
import { debug, dotnet, eventually, isOn, newProject, runtimeMajor, skipOn, start } from '../../support';
import { folderWith, freePort, initializedSession, refusalOf } from '../../support/launching';
import { assertEndedByLaunchers, descendantsOf } from '../../support/processes';
import { editProject, type Project, projectIn } from '../../support/projects';
import { PublicServers } from '../../support/public-servers';
import { settledModule } from '../../support/symbols';

const greeter = `var name = args.FirstOrDefault() ?? "nobody";
Console.WriteLine($"{name} {AppContext.BaseDirectory} {Environment.CurrentDirectory}"); // @greet
`;

async function projectWith(source: string, template = 'console', ...options: string[]): Promise<Project> {
  const folder = await newProject(template, 'Grüße 世界', ...options);
  const main = fs.readdirSync(folder).find((name) => name.startsWith('Program.')) ?? assert.fail();
  fs.writeFileSync(path.join(folder, main), source);
  return projectIn(folder);
}

describe('launching a project', () => {
  let project: Project;
  before(async () => (project = await projectWith(greeter)));

  it('builds the project of a folder, with progress, and runs it in that folder', async () => {
    const launch = { project: project.directory, args: ['Ada'] };
    const program = await debug(project, { breakAt: 'greet', launch, client: { supportsProgressReporting: true } });
    assert.equal((await program.locals()).name, '"Ada"');
    assert.match(program.events('progressStart')[0].title, /^Building .*\.csproj$/);
    assert.equal(program.events('progressEnd').length, 1);
    assert.match(program.output.console, /^Building .+\.csproj\.\.\. done in [\d.]+ s\.\n$/);
    const [{ succeeded, messages, assemblies }] = program.events('sharpstep/build');
    assert.deepEqual(
      [succeeded, messages, assemblies.map(({ projectName }) => projectName)],
      [true, [], [project.name]],
    );
    assert.equal(await program.runToEnd(), 0);
    const { directory } = project;
    assert.equal(
      program.output.stdout,
      `Ada ${path.join(directory, `bin/Debug/net${runtimeMajor}.0/`)} ${directory}\n`,
    );
  });

  it('runs it in defaultCwd, unless the project names a folder', async () => {
    const [defaultCwd, own] = [folderWith({}), folderWith({})];
    const choosing = await projectWith(greeter);
    editProject(choosing.directory, { RunWorkingDirectory: own });
    for (const [each, folder] of [
      [project, defaultCwd],
      [choosing, own],
    ] as const) {
      const program = await start(each, { launch: { project: each.directory, defaultCwd } });
      assert.equal(await program.runToEnd(), 0);
      assert.equal(program.output.stdout.trim().split(' ').at(-1), folder);
    }
  });

  it('builds the chosen configuration and framework, wherever the project puts its output', async () => {
    const several = await projectWith(greeter);
    const TargetFrameworks = `net${runtimeMajor}.0;net8.0`;
    editProject(several.directory, { TargetFramework: '', TargetFrameworks, RollForward: 'Major', OutputPath: 'out' });
    const launch = { project: several.directory, configuration: 'Release', targetFramework: 'net8.0' };
    const program = await start(several, { launch });
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /[\\/]out[\\/]net8.0[\\/] /);
    assert.deepEqual(fs.readdirSync(path.join(several.directory, 'obj', 'Release')), ['net8.0']);
    assert.match(await refusalOf('launch', { ...launch, targetFramework: 'net6.0' }), /one of: net\d+.0, net8.0/);
  });

  it('builds a single .cs file, and takes its profile', async function () {
    if (runtimeMajor < 10) this.skip();
    const profiles = { local: { commandName: 'Project', commandLineArgs: 'Grace' } };
    // The SDK under Wine would restore a version of the AOT compiler that is not to be had everywhere.
    const source = isOn('wine') ? `#:property PublishAot=false\n${greeter}` : greeter;
    const file = projectIn(folderWith({ 'greet.cs': source, 'greet.run.json': JSON.stringify({ profiles }) }));
    const program = await debug(file, { breakAt: 'greet', launch: { project: file.sources[0] } });
    assert.equal((await program.locals()).name, '"Grace"');
  });

  it('stops, steps and shows locals in F#', async () => {
    const source = [
      'type Pet = { Name: string }',
      'let double (number: int) =',
      '    let twice = number * 2 // @multiply',
      '    twice + 0 // @result',
      '[<EntryPoint>]',
      'let main _ =',
      '    let word = "F#"',
      '    let answer = double 21 // @call',
      '    printfn "%s %d" word answer // @print',
      '    [ { Name = word } ] |> List.iter (fun pet ->',
      '        printfn "%s %d" pet.Name answer) // @closure',
      '    0',
    ].join('\n');
    const fsharp = await projectWith(source, 'console', '--language', 'F#');
    const program = await debug(fsharp, { breakAt: ['call', 'closure'], launch: { project: fsharp.directory } });
    await program.stepIn();
    assert.equal(program.marker, 'multiply');
    await program.stepOver();
    assert.deepEqual(await program.locals(), { number: '21', twice: '42' });
    await program.stepOut();
    await program.stepOver();
    assert.equal(program.marker, 'print');
    const { word, answer } = await program.locals();
    assert.deepEqual([word, answer], ['"F#"', '42']);
    await program.continueTo('closure');
    assert.equal((await program.locals()).answer, '42');
    assert.equal((await program.locals()).pet, 'Pet { Name = "F#" }');
  });

  it("starts a web API on its profile's URL, and stops in a handler", async () => {
    const folder = await newProject('webapi', 'Weather');
    const url = `http://localhost:${await freePort()}`;
    const edit = (name: string, from: string | RegExp, to: string) =>
      fs.writeFileSync(path.join(folder, name), fs.readFileSync(path.join(folder, name), 'utf8').replace(from, to));
    edit('Program.cs', 'return forecast;', 'app.Logger.LogWarning("served"); $& // @handler');
    edit('Properties/launchSettings.json', /http:\/\/localhost:\d+/, url);

    const program = await start(projectIn(folder), { breakAt: 'handler', launch: { project: folder } });
    await program.waitForOutput(`Now listening on: ${url}`);
    const response = fetch(`${url}/weatherforecast`);
    await program.nextStop();
    assert.equal(program.marker, 'handler');
    await program.resume();
    assert.equal((await response).status, 200);
    assert.match(program.output.stdout, /Hosting environment: Development/);

    // The console has shown by now that it gets such entries, so the next one has no second copy.
    await program.waitForOutput('served');
    const before = program.output.console;
    await program.setBreakpoints([]);
    await fetch(`${url}/weatherforecast`);
    await program.waitForOutput(/served[^]*served/);
    await program.pause();
    assert.equal(program.output.console, before);
  });

  it("fails with the compiler's errors, once each and in any language", async () => {
    const { directory } = await projectWith('Console.WriteLine(missing);');
    const message = await refusalOf('launch', { project: directory }, { env: { DOTNET_CLI_UI_LANGUAGE: 'de' } });
    assert.match(message, /failed:\n[^\n]*Program.cs\(1,19\): error CS0103: Der Name "missing"[^\n]*$/);
  });

  it('refuses a project for the .NET Framework before it builds', async () => {
    const properties = '<TargetFramework>net48</TargetFramework><OutputType>Exe</OutputType>';
    const project = folderWith({
      'Old.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>${properties}</PropertyGroup></Project>`,
    });
    assert.match(await refusalOf('launch', { project }), /Old.csproj is a .NET Framework project/);
  });

  it('leaves nothing of a build when the editor disconnects', async () => {
    const { directory } = await projectWith(greeter);
    const command = 'node -e &quot;setTimeout(Object, 600000)&quot;';
    const stall = `<Target Name="Stall" BeforeTargets="Compile"><Exec Command="${command}" /></Target>`;
    fs.writeFileSync(path.join(directory, 'Directory.Build.targets'), `<Project>${stall}</Project>`);
    const { client } = await initializedSession();
    const refused = assert.rejects(client.request('launch', { project: directory }), /cancelled/);
    const started = () => descendantsOf(Number(client.adapter.pid));
    // A launcher is named node too, between its fork and its exec.
    const isStall = ({ pid }: { pid: number }) => platform.processes.find(pid)?.argv[1] === '-e';
    assert.ok(await eventually(() => started().some(isStall)));
    const build = started();
    await client.request('disconnect', {});
    await refused;
    await assertEndedByLaunchers(build);
  });

  describe('that is published', () => {
    async function publish(...properties: string[]): Promise<string> {
      const output = folderWith({});
      const options = ['--configuration', 'Debug', '--output', output, '--use-current-runtime'];
      await dotnet(project.directory, 'publish', ...options, ...properties.map((property) => `-p:${property}`));
      return path.join(output, project.name);
    }

    const forms = {
      'with an app host': ['SelfContained=false'],
      'self-contained': ['SelfContained=true'],
      'as a single file': ['SelfContained=false', 'PublishSingleFile=true'],
      'as a single file with its runtime': ['SelfContained=true', 'PublishSingleFile=true'],
    };
    for (const [form, properties] of Object.entries(forms)) {
      it(`${form} stops at a breakpoint, and has its framework known as public`, async () => {
        const servers = await new PublicServers().start();
        const launch = { program: await publish(...properties), args: ['Ada'] };
        const program = await debug(project, { breakAt: 'greet', launch, adapter: { env: servers.variables } });
        assert.equal((await program.locals()).name, '"Ada"');
        await settledModule(program, 'System.Private.CoreLib.dll');
        assert.equal(servers.askedFor('System.Private.CoreLib.pdb').length, 2);
        assert.equal(await program.runToEnd(), 0);
      });
    }

    it('with Native AOT is refused', async function () {
      skipOn(this, 'wine', 'publishing needs the linker of Visual Studio');
      assert.match(await refusalOf('launch', { program: await publish('PublishAot=true') }), /Native AOT/);
    });
  });
});
