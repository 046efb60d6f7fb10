import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { eventually, isOn, temporaryDirectory } from '../../support';
import { folderWith, initializedSession } from '../../support/launching';
import { PublicServers } from '../../support/public-servers';
import { buildTill, debugTill, settledModule, SymbolServer, type Till } from '../../support/symbols';
import { withBody } from '../../support/web-server';

const both = ['msdl.microsoft.com', 'symbols.nuget.org'];
const gallery = 'https://api.nuget.org/v3/index.json';

describe('the public symbol servers', () => {
  let till: Till;
  let servers: PublicServers;
  before(async () => (till = await buildTill()));
  beforeEach(async () => (servers = await new PublicServers().start()));
  const loading = { moduleId: 'Pricing.dll', load: true };

  it("hear of the framework, and of the program's own library only when the user loads its symbols", async () => {
    servers.routes.set(`/download/symbols/${till.key}`, withBody(till.pdb));
    // Being needed on the stack is not being asked for.
    const moduleFilter = { mode: 'loadOnlyIncluded', includedModules: ['System.Private.*'] };
    const launch = { justMyCode: false, symbolOptions: { moduleFilter } };
    const program = await debugTill(till, servers.variables, { breakAt: 'visited', launch });
    await settledModule(program, 'System.Private.CoreLib.dll');
    assert.deepEqual(servers.askedFor('System.Private.CoreLib.pdb'), both);
    const { modules } = await program.client.request('sharpstep/symbols', { moduleId: 'Pricing.dll' });
    assert.match(modules[0].symbolStatus ?? '', /^not found: .*public symbol servers were not asked/);
    assert.doesNotMatch(JSON.stringify(servers.requests), /pricing|till/i);

    const loaded = await program.client.request('sharpstep/symbols', loading);
    assert.match(loaded.modules[0].symbolStatus ?? '', /^loaded from https:\/\/msdl/);
  });

  it("hear of a library that the user loads while the user's own server is being asked", async () => {
    const own = await new SymbolServer().start();
    const held: ServerResponse[] = [];
    own.routes.set(`/${till.key}`, (response) => held.push(response));
    const launch = { symbolOptions: { searchPaths: [own.url] } };
    const program = await debugTill(till, servers.variables, { launch });
    assert.ok(await eventually(() => held.length > 0));
    const loaded = program.client.request('sharpstep/symbols', loading);
    await program.client.request('modules', {});
    assert.deepEqual(servers.askedFor('Pricing.pdb'), []);
    own.routes.clear();
    held[0].writeHead(404).end();
    await loaded;
    assert.deepEqual(servers.askedFor('Pricing.pdb'), both);
  });

  it('hear of everything if a setting names them', async () => {
    const launch = { symbolOptions: { searchNuGetOrgSymbolServer: true } };
    await settledModule(await debugTill(till, servers.variables, { launch }));
    assert.deepEqual(servers.askedFor('Pricing.pdb'), ['symbols.nuget.org']);
  });

  it('hear of a dll that a package from the gallery brought, and of no other', async () => {
    const [dll, otherBuild] = [till, await buildTill({ optimize: true })].map(({ library }) =>
      fs.readFileSync(library),
    );
    const restored = (source?: string, bytes = dll, at = 'packages/acme.prices/1.0.0-rc') => ({
      [`${at}/.nupkg.metadata`]: JSON.stringify({ version: 2, source }),
      [`${at}/lib/net8.0/Pricing.dll`]: bytes,
    });
    const listed = (library: string) => ({
      'app/bin/Debug/App.deps.json': JSON.stringify({
        targets: { net: { [library]: { runtime: { 'lib/net8.0/Pricing.dll': {} } } } },
      }),
    });
    const asPackage = listed('Acme.Prices/1.0.0-RC');
    const elsewhere = temporaryDirectory();
    const cases: [what: string, isPublic: boolean, files: Record<string, string | Buffer>, dll?: string][] = [
      ['from the gallery', true, { ...asPackage, ...restored(gallery) }],
      [
        'for one system',
        true,
        { ...asPackage, ...restored(gallery) },
        'app/bin/Debug/runtimes/unix/lib/net8.0/Pricing.dll',
      ],
      ['with no deps.json', true, restored(gallery, dll, 'packages/pricing/2.0.0')],
      ['in its package', true, restored(gallery, dll, 'other/a/1'), 'other/a/1/lib/net8.0/Pricing.dll'],
      [
        "in the project's own package folder",
        true,
        { ...asPackage, 'app/obj/project.assets.json': JSON.stringify({ packageFolders: { [elsewhere]: {} } }) },
      ],
      ['of a self-contained framework', true, listed('runtimepack.Microsoft.NETCore.App.Runtime.linux-x64/10.0.0')],
      [
        "from a company's feed",
        false,
        { ...asPackage, ...restored('https://feed.example.test/api.nuget.org/v3/index.json') },
      ],
      ['from a host with a like name', false, { ...asPackage, ...restored('https://api.nuget.org.example.test/') }],
      ['from a folder', false, { ...asPackage, ...restored('/srv/packages') }],
      ['from an unknown source', false, { ...asPackage, ...restored() }],
      ['rebuilt under the name of a public package', false, { ...asPackage, ...restored(gallery, otherBuild) }],
      ['of a package that is not on this machine', false, asPackage],
      ['named like the framework', false, listed('Microsoft.Billing/1.0.0'), 'app/bin/Debug/System.Billing.dll'],
      ['beside a damaged deps.json', false, { 'app/bin/Debug/App.deps.json': '{"targets":{"a":null,"b":{"c":null}}}' }],
    ];
    fs.cpSync(folderWith(restored(gallery, dll, 'acme.prices/1.0.0-rc')), elsewhere, { recursive: true });

    const home = temporaryDirectory();
    const env = { ...servers.variables, NUGET_PACKAGES: path.join(home, 'link') };
    const { client } = await initializedSession({ env });
    for (const [what, isPublic, files, file = 'app/bin/Debug/Pricing.dll'] of cases) {
      const folder = folderWith({ ...files, [file]: dll });
      const packages = path.join(folder, 'packages');
      fs.rmSync(env.NUGET_PACKAGES, { force: true, recursive: true });
      // Wine makes no links.
      if (!isOn('wine')) fs.symlinkSync(packages, env.NUGET_PACKAGES, 'junction');
      else if (fs.existsSync(packages)) fs.cpSync(packages, env.NUGET_PACKAGES, { recursive: true });
      const { places } = await client.request('sharpstep/symbolsOfFile', { path: path.join(folder, file) });
      assert.equal(places.at(-1)?.outcome, isPublic ? 'missing' : 'skipped', what);
    }
    assert.deepEqual(servers.askedFor('Pricing.pdb'), both);
  });
});
