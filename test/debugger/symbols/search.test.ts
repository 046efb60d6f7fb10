import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { initialize } from '../../../adapter/client/start-up';
import { runtimeMajor, Session, sharpstep, temporaryDirectory } from '../../support';
import {
  altered,
  buildTill,
  debugTill,
  settledModule,
  SymbolServer,
  symbolVariables,
  type Till,
} from '../../support/symbols';

function write(file: string, content: Buffer | string): string {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

describe('the search for symbols', () => {
  let till: Till;
  before(async () => (till = await buildTill()));

  it('passes over a stale PDB, and tells each place that it tried', async () => {
    const stale = await buildTill({ optimize: true });
    const beside = write(path.join(stale.directory, 'Pricing.pdb'), till.pdb);
    const [folder, cache] = [temporaryDirectory(), temporaryDirectory()];
    const launch = { symbolOptions: { searchPaths: [folder] } };
    const program = await debugTill(stale, symbolVariables('off', cache), { launch });
    const { id, symbolStatus } = await settledModule(program);
    assert.equal(symbolStatus, `not found: ${beside}: it belongs to another build: its id does not match`);

    const search = async (load: boolean) =>
      (await program.client.request('sharpstep/symbols', { moduleId: id, load })).modules[0];
    const [first, atBuildPath, ...rest] = (await search(false)).places.map(({ location, outcome }) => [
      location,
      outcome,
    ]);
    assert.deepEqual([first, atBuildPath[1]], [[beside, 'rejected'], 'missing']);
    assert.deepEqual(rest, [
      [path.join(folder, 'Pricing.pdb'), 'missing'],
      [path.join(folder, stale.key), 'missing'],
      ['the PDB embedded in Pricing.dll', 'missing'],
      [`the cache, ${path.join(cache, stale.key)}`, 'missing'],
      ['the symbol servers', 'skipped'],
    ]);

    const found = write(path.join(folder, 'Pricing.pdb'), stale.pdb);
    assert.equal((await search(true)).symbolFilePath, found);
    await program.waitForEvent('module', ({ reason, module }) => reason === 'changed' && module.id === id);
    await assert.rejects(program.client.request('sharpstep/symbols', { moduleId: 'Nothing' }), /no module Nothing/);
  });

  it('warns of a PDB on this machine that has been altered, and of no other', async () => {
    const own = await buildTill();
    const file = write(path.join(own.directory, 'Pricing.pdb'), altered(own.pdb));
    const program = await debugTill(own, symbolVariables('off'));
    assert.equal((await settledModule(program)).symbolStatus, `loaded from ${file}`);
    assert.deepEqual(program.output.console.match(/\w+\.pdb, though.*?\./g), [
      'Pricing.pdb, though its checksum does not match.',
    ]);
  });

  it('describes each module, and loads an excluded one when asked', async () => {
    const own = await buildTill({ symbols: 'embedded' });
    const launch = { symbolOptions: { moduleFilter: { excludedModules: ['Pric*.dll'] } } };
    const program = await debugTill(own, symbolVariables('off'), { launch });
    const { modules, totalModules } = await program.client.request('modules', {});
    assert.deepEqual(
      modules,
      program.events('module').map(({ module }) => module),
    );
    const page = await program.client.request('modules', { startModule: 1, moduleCount: 1 });
    assert.deepEqual(page, { modules: [modules[1]], totalModules });
    const [core, main] = modules;
    assert.deepEqual([core.version, core.isOptimized, core.isUserCode], [`${runtimeMajor}.0.0.0`, true, false]);
    assert.deepEqual([main.path, main.isOptimized, main.isUserCode], [own.dll, false, true]);

    assert.match((await settledModule(program)).symbolStatus, /^not found.*moduleFilter/);
    const loaded = await program.client.request('sharpstep/symbols', { moduleId: 'pricing', load: true });
    assert.equal(loaded.modules[0].symbolStatus, 'loaded from the PDB embedded in Pricing.dll');
    await program.stepIn();
    assert.equal(program.marker, 'apply');
  });

  it('asks no server for a Windows PDB, or for a name that leads out of the cache', async () => {
    const server = await new SymbolServer().start();
    const { client } = new Session({ env: symbolVariables(server.url) });
    await initialize(client, {});
    const search = (from: string, to: string) => {
      const bytes = Buffer.from(fs.readFileSync(till.library, 'latin1').replace(from, to), 'latin1');
      return client.request('sharpstep/symbolsOfFile', {
        path: write(path.join(temporaryDirectory(), 'A.dll'), bytes),
      });
    };
    assert.match(
      (await search('\x00\x01MP\x02\0\0\0', '\0\0\0\0\x02\0\0\0')).symbolStatus,
      /^not found.*Windows PDB.*unsupported/,
    );
    assert.match(
      (await search(`${path.sep}Pricing.pdb\0`, `${path.sep}Pricing.${path.sep}..\0`)).places.at(-1)?.reason ?? '',
      /name that no file can have/,
    );
    assert.deepEqual(server.requests, []);
  });

  it('takes its servers and cache from flags before variables', async () => {
    const [ignored, server] = [await new SymbolServer().start(), await new SymbolServer().start()];
    const linked = await buildTill({ sourceLink: { '/_/*': `${server.url}/*` } });
    server.publish(linked);
    const project = temporaryDirectory();
    const runtime = (dll: string) => ({ type: 'package', runtime: { [dll]: {} } });
    const assets = {
      targets: {
        net: {
          'Pricing/1.0.0': runtime('Pricing.dll'),
          'Bare/2.0.0': runtime('Pricing.dll'),
          'Meta/1.0.0': runtime('_._'),
        },
      },
      libraries: {
        'Pricing/1.0.0': { path: path.basename(linked.directory) },
        'Bare/2.0.0': { path: path.basename(till.directory) },
      },
      packageFolders: { [path.dirname(till.directory)]: {} },
    };
    write(path.join(project, 'obj', 'project.assets.json'), JSON.stringify(assets));
    const cache = temporaryDirectory();
    const flags = ['--symbol-servers', server.url, '--symbol-cache', cache];
    const { stdout } = await sharpstep(['symbols', project, ...flags], { env: symbolVariables(ignored.url) });
    assert.match(stdout, /^Bare\/2.0.0 +no +not found.*\nPricing\/1.0.0 +yes +loaded from http/m);
    assert.match(stdout, /Symbols: 1 of 2 packages \(50%\)\nSource: +1 of 2/);

    const { path: file, line } = linked.marker('result');
    const trace = [
      'trace',
      linked.dll,
      '--at',
      `${file}:${line}`,
      '--json',
      '--symbol-servers',
      'off',
      '--symbol-cache',
      cache,
    ];
    const { records } = await sharpstep(trace, { env: symbolVariables(ignored.url) });
    assert.equal(records[0].values.rebate, '20');
    assert.deepEqual(ignored.requests, []);
  });

  it('refuses a launch whose variable makes no sense', async () => {
    const env = { ...symbolVariables('off'), SHARPSTEP_SYMBOL_TIMEOUT: 'soon' };
    await assert.rejects(debugTill(till, env), /SHARPSTEP_SYMBOL_TIMEOUT must be a number above 0/);
  });
});
