import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { elfFormat } from '../../../adapter/dumps/elf';
import { idOfFile } from '../../../adapter/dumps/files';
import { peFormat } from '../../../adapter/dumps/pe';
import { platform } from '../../../adapter/platform';
import {
  compile,
  type Fixture,
  isOn,
  type Program,
  runtimeDirectory,
  sharpstep,
  skipOn,
  temporaryDirectory,
} from '../../support';
import { executable, runtimeRoot } from '../../support/dotnet';
import { crashDump, dumpType, needsDumps, openDump } from '../../support/dumps';
import { buildTill, debugTill, symbolVariables } from '../../support/symbols';
import { WebServer, withBody } from '../../support/web-server';

const { libraries, identifier } = platform.runtimes;
const notesOf = (program: Program) =>
  program
    .events('output')
    .map(({ output }) => output)
    .join('');

/** As on a machine that has no .NET. */
function bare(more: NodeJS.ProcessEnv = {}) {
  const empty = temporaryDirectory();
  return { adapter: { env: { PATH: empty, DOTNET_ROOT: empty, HOME: empty, NUGET_PACKAGES: empty, ...more } } };
}

describe('a dump from another machine', () => {
  let fixture: Fixture;
  let dump: string;
  /** Where the program and its runtime were. */
  let app: string;
  let runtime: string;
  const withApp = () => ({ symbolOptions: { searchPaths: [fixture.directory] } });

  before(async function () {
    needsDumps(this);
    // The resource makes sure that a dump has only parts of the assembly.
    const padding = `/resource:${path.join(runtimeDirectory, 'System.Linq.dll')}`;
    fixture = await compile('dumps/Crash', { pathMap: '/src/dumps', extraArguments: [padding] });
    const container = temporaryDirectory();
    app = path.join(container, 'app');
    runtime = path.join(container, path.relative(runtimeRoot, runtimeDirectory));
    fs.cpSync(fixture.directory, app, { recursive: true });
    for (const part of [executable('dotnet'), 'host', path.relative(container, runtime)])
      fs.cpSync(path.join(runtimeRoot, part), path.join(container, part), { recursive: true, dereference: true });
    dump = await crashDump([path.join(container, executable('dotnet')), path.join(app, 'Crash.dll'), 'throw']);
    fs.rmSync(app, { recursive: true });
    for (const name of fs.readdirSync(runtime))
      if (/^(System|Microsoft)\./.test(name)) fs.rmSync(path.join(runtime, name));
  });

  async function assertComplete(program: Program): Promise<void> {
    assert.equal(notesOf(program), '');
    assert.equal(program.line, fixture.marker('throw').line);
    // The getter calls LINQ, whose code is in no dump with only the heap.
    assert.equal(await program.valueOf('order.Total'), '12');
  }

  it('finds its runtime among those installed, its assembly in a search path, and its source by checksum', async () => {
    const cwd = path.dirname(path.dirname(fixture.sources[0]));
    const program = await openDump(dump, fixture, withApp(), { adapter: { cwd } });
    await assertComplete(program);
    assert.equal(program.topFrame.source?.path, fixture.sources[0]);
  });

  it('shows no file that is not the source that was compiled', async () => {
    const folder = temporaryDirectory();
    fs.writeFileSync(path.join(folder, 'Crash.cs'), 'secret\n'.repeat(100));
    const flags = ['--search-path', fixture.directory, '--source-map', `/src/dumps=${folder}`];
    const { stdout, stderr } = await sharpstep(['dump', dump, ...flags], { cwd: folder });
    assert.ok(stdout.includes(`in Crash.cs:${fixture.marker('throw').line}\n`), stdout + stderr);
    assert.doesNotMatch(stdout, /secret/);
  });

  it('takes no other build for its assembly, and says which it lacks', async function () {
    skipOn(this, 'wine', 'a full dump has all of each assembly');
    fs.cpSync((await compile('dumps/Crash')).directory, app, { recursive: true });
    const program = await openDump(dump, fixture).finally(() => fs.rmSync(app, { recursive: true }));
    assert.match(notesOf(program), /only parts of Crash.dll, and no file of the same build was found/);
    assert.equal(program.stopped.text, 'System.InvalidOperationException: Ada cannot pay.');
    assert.match(program.topFrame.name, /^Shop.Charge</);
    assert.equal(await program.valueOf('order.Customer'), '"Ada"');
  });

  it('loads no library from a path that it names, from its own folder or from a search path', async () => {
    for (const name of Object.values(libraries))
      fs.copyFileSync(path.join(runtime, name), path.join(path.dirname(dump), name));
    await assert.rejects(
      openDump(dump, fixture, { symbolOptions: { searchPaths: [runtime] } }, bare()),
      /debugging libraries of its own build of .NET \d+\.\d+.* \(build id \w+\).*no symbol server is set/,
    );
  });

  it('finds its runtime in the NuGet cache', async () => {
    const packages = temporaryDirectory();
    const pack = path.join(packages, `microsoft.netcore.app.runtime.${identifier}`, '1.0.0', 'runtimes', identifier);
    fs.cpSync(runtime, path.join(pack, 'native'), { recursive: true });
    fs.cpSync(runtimeDirectory, path.join(pack, 'lib', 'net'), {
      recursive: true,
      filter: (file) => !/\.so$/.test(file),
    });
    await assertComplete(await openDump(dump, fixture, withApp(), bare({ NUGET_PACKAGES: packages })));
  });

  it('fetches its runtime and its assemblies from a symbol server, once, and takes no other build', async () => {
    const server = await new WebServer().start();
    const publish = (file: string, key: string | undefined) => {
      const name = path.basename(file).toLowerCase();
      server.routes.set(`/${name}/${key}/${name}`, (response) => response.end(fs.readFileSync(file)));
    };
    const inRuntime = (name: string) => path.join(runtimeDirectory, name);
    const id = idOfFile(isOn('win32') ? peFormat : elfFormat, inRuntime(libraries.runtime));
    const [ofRuntime, ofItself] = isOn('win32') ? [id, id] : [`elf-buildid-coreclr-${id}`, `elf-buildid-${id}`];
    for (const name of [libraries.debugging, libraries.dataAccess]) publish(inRuntime(name), ofRuntime);
    const assemblies = fs.readdirSync(runtimeDirectory).filter((name) => name.startsWith('System.'));
    for (const file of assemblies.map(inRuntime)) publish(file, idOfFile(peFormat, file));
    const variables = bare(symbolVariables(server.url));

    const wrongRuntime = withBody(fs.readFileSync(inRuntime(libraries.debugging)));
    server.routes.set(`/${libraries.runtime}/${ofItself}/${libraries.runtime}`, wrongRuntime);
    await assert.rejects(openDump(dump, fixture, withApp(), variables), /127.0.0.1:\d+\/: it sent another file/);
    publish(inRuntime(libraries.runtime), ofItself);
    await assertComplete(await openDump(dump, fixture, withApp(), variables));
    const binaries = () => server.requests.filter((request) => !request.path.endsWith('.pdb')).length;
    const before = binaries();
    await assertComplete(await openDump(dump, fixture, withApp(), variables));
    assert.equal(binaries(), before);
  });

  it('says that it is cut short, and opens if enough is left', async () => {
    const cut = path.join(temporaryDirectory(), 'cut.dmp');
    fs.copyFileSync(dump, cut);
    fs.truncateSync(cut, fs.statSync(dump).size - 8);
    const program = await openDump(cut, fixture, withApp());
    assert.match(notesOf(program), /^The dump is cut short: it has [\d.]+ MB of [\d.]+ MB/);
    assert.equal(await program.valueOf('left'), '4');
    await program.end();
    fs.truncateSync(cut, 200_000);
    await assert.rejects(openDump(cut, fixture), /cut.dmp is cut short: it has 200000 bytes of [\d.]+ MB/);
  });

  it('leads Source Link to loopback only when that is allowed', async () => {
    const server = await new WebServer().start();
    const till = await buildTill({ symbols: 'embedded', sourceLink: { '/_/*': `${server.url}/raw/*` } });
    server.otherwise = withBody(till.source);
    const live = await debugTill(till, symbolVariables('off'));
    await live.stepIn();
    const saved = await live.client.request('sharpstep/saveDump', {
      path: path.join(temporaryDirectory(), 'till.dmp'),
      type: dumpType,
    });
    const sourceIn = async (keys = {}) => {
      const { client, topFrame } = await openDump(saved.path, till, keys, { adapter: { env: symbolVariables('off') } });
      return (await client.request('source', { sourceReference: topFrame.source?.sourceReference ?? 0 })).content;
    };
    await assert.rejects(sourceIn(), /is a private address, to which a dump may not lead/);
    assert.deepEqual(server.requests, []);
    assert.equal(await sourceIn({ sourceLinkOptions: { [`${server.url}/*`]: { enabled: true } } }), till.source);
  });
});
