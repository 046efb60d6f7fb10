import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { debug, eventually, type Program, temporaryDirectory } from '../../support';
import {
  altered,
  buildTill,
  checksumOf,
  debugTill,
  logOf,
  settledModule,
  SymbolServer,
  symbolVariables,
  type Till,
} from '../../support/symbols';
import { type Answer, WebServer, withBody, withStatus } from '../../support/web-server';

const retry = async ({ client }: Program) =>
  (await client.request('sharpstep/symbols', { moduleId: 'Pricing.dll', load: true })).modules[0];

/** Keeps requests waiting until the test answers them. */
function holding(): { answer: Answer; held: ServerResponse[] } {
  const held: ServerResponse[] = [];
  return { answer: (response) => held.push(response), held };
}

describe('symbol servers', () => {
  let till: Till;
  let server: SymbolServer;
  before(async () => (till = await buildTill()));
  beforeEach(async () => (server = await new SymbolServer().start()));

  it('give a PDB that is then cached, as is each 404 for a day', async () => {
    server.publish(till);
    const cache = temporaryDirectory();
    const run = async () => {
      server.requests.length = 0;
      const program = await debugTill(till, symbolVariables(server.url, cache));
      const { modules } = await program.client.request('modules', {});
      for (const { name } of modules) await settledModule(program, name);
      return program;
    };

    const first = await run();
    assert.equal((await settledModule(first)).symbolStatus, `loaded from ${server.url}/${till.key}`);
    assert.equal(server.requestsFor(till.key)[0].headers.symbolchecksum, `SHA256:${checksumOf(till.pdb)}`);
    assert.deepEqual(fs.readdirSync(path.dirname(path.join(cache, till.key))), ['pricing.pdb']);
    assert.deepEqual(fs.readFileSync(path.join(cache, till.key)), till.pdb);
    assert.match((await settledModule(first, 'System.Private.CoreLib.dll')).symbolStatus, /^not found/);
    assert.match(logOf(first, 'info'), /Downloaded Pricing.pdb/);
    const { progressId } = await first.waitForEvent('progressStart', ({ title }) => title.includes('Pricing.pdb'));
    await first.waitForEvent('progressUpdate', (update) => update.progressId === progressId);
    await first.waitForEvent('progressEnd', (end) => end.progressId === progressId);

    const second = await run();
    assert.match((await settledModule(second)).symbolStatus, /^loaded from the cache/);
    assert.match(logOf(second, 'debug'), /Pricing.dll from the cache/);
    assert.deepEqual(server.requests, []);

    const misses = path.join(cache, '.sharpstep', 'misses');
    const yesterday = new Date(Date.now() - 25 * 3600_000);
    for (const file of fs.readdirSync(misses)) fs.utimesSync(path.join(misses, file), yesterday, yesterday);
    fs.writeFileSync(path.join(cache, till.key), altered(till.pdb));
    await run();
    assert.equal(server.requestsFor('system.private.corelib.pdb').length, 1);
    assert.deepEqual(fs.readFileSync(path.join(cache, till.key)), till.pdb);
  });

  it('may answer wrongly in many ways, each of which is told and can be retried', async () => {
    const stranger = await buildTill({ optimize: true });
    const cutShort: Answer = (response) =>
      response
        .writeHead(200, { 'Content-Length': till.pdb.length })
        .write(till.pdb.subarray(0, 99), () => response.destroy());
    const large = Buffer.alloc(2 * 1024 * 1024);
    const faults: [Answer, RegExp][] = [
      [withStatus(500), /answered 500/],
      [withStatus(401), /answered 401.*headers/],
      [withBody(stranger.pdb), /another build/],
      [withBody(altered(till.pdb)), /checksum does not match/],
      [withBody('<!DOCTYPE html><title>Sign in</title>'), /web page/],
      [withBody('Microsoft C/C++ MSF 7.00\r\n'), /Windows PDB/],
      [withBody(''), /damaged/],
      [cutShort, /cut short/],
      [withBody(large), /too large/],
      [(response) => response.write(large), /too large/],
      [withStatus(302, { Location: '/blobs/pricing' }), /redirects too often/],
      [withStatus(302, { Location: 'ftp://127.0.0.1/pricing.pdb' }), /not allowed/],
    ];
    const cache = temporaryDirectory();
    const launch = { symbolOptions: { maxDownloadSize: 1 } };
    const program = await debugTill(till, symbolVariables(server.url, cache), { launch });
    assert.match((await settledModule(program)).symbolStatus, /^not found/);
    for (const [answer, reason] of faults) {
      const earlier = new Set(program.events('sharpstep/log'));
      server.publish(till, answer);
      assert.match((await retry(program)).symbolStatus ?? '', new RegExp(`^failed: .*${reason.source}`));
      // A response can overtake events, which wait behind the program's output.
      const told = await program.waitForEvent(
        'sharpstep/log',
        (entry) => entry.level === 'warning' && !earlier.has(entry),
      );
      assert.match(told.message, reason);
      assert.ok(!fs.existsSync(path.join(cache, till.key)));
    }

    const answers = [withStatus(503), withBody(till.pdb)];
    server.publish(till, (...exchange) => answers.shift()?.(...exchange));
    assert.match((await retry(program)).symbolStatus ?? '', /^loaded/);
  });

  it('are passed over when they are down', async () => {
    // It speaks no TLS, so no connection comes about.
    const down = (await new WebServer().start()).url.replace('http:', 'https:');
    server.publish(till);
    const program = await debugTill(till, symbolVariables(`${down};${server.url}`));
    await settledModule(program);
    const [first, second] = (await retry(program)).places.slice(-2);
    assert.match(first.reason ?? '', /cannot be reached/);
    assert.equal(second.outcome, 'loaded');
    assert.equal(program.output.console.split(`No symbols come from ${down}`).length, 2);
  });

  const refusals: [status: number, retryAfter: (() => string) | undefined, minutes: number][] = [
    [403, undefined, 60],
    [429, () => '7200', 120],
    [503, () => new Date(Date.now() + 180 * 60_000).toUTCString(), 180],
  ];
  for (const [status, retryAfter, minutes] of refusals) {
    it(`get one warning for a ${status}, and are left alone for ${minutes} minutes, by later sessions too`, async () => {
      server.otherwise = withStatus(status, retryAfter && { 'Retry-After': retryAfter() });
      const env = { ...symbolVariables(server.url), SHARPSTEP_SYMBOL_DOWNLOADS: '1', TZ: 'UTC' };
      const run = async (more = {}) => {
        const program = await debugTill(till, { ...env, ...more });
        for (const { name } of (await program.client.request('modules', {})).modules)
          await settledModule(program, name);
        return program;
      };
      const first = await run();
      assert.match(logOf(first, 'warning'), new RegExp(`^No symbols come from .*answered ${status}.*$`));
      const second = await run();
      assert.equal(logOf(second, 'warning'), '');
      assert.equal(server.requests.length, 1);
      const [, until] = /^failed: .*left alone until (.*)/.exec((await settledModule(second)).symbolStatus) ?? [];
      assert.equal(Math.round((Date.parse(`${until}Z`) - Date.now()) / 3600_000), minutes / 60);
      if (status !== 403) return;

      await run({ SHARPSTEP_SYMBOL_HEADERS: `${server.url} Authorization: new` });
      assert.equal(server.requests.length, 2);
      server.publish(till).otherwise = withStatus(404);
      assert.match((await retry(second)).symbolStatus ?? '', /^loaded/);
      assert.match((await settledModule(await run(), 'System.Private.CoreLib.dll')).symbolStatus, /^not found/);
    });
  }

  it('are asked again once their Retry-After has passed, with no second warning', async () => {
    server.publish(till).otherwise = withStatus(429, { 'Retry-After': '0' });
    const program = await debugTill(till, { ...symbolVariables(server.url), SHARPSTEP_SYMBOL_DOWNLOADS: '1' });
    for (const { name } of (await program.client.request('modules', {})).modules) await settledModule(program, name);
    assert.match((await settledModule(program)).symbolStatus, /^loaded/);
    assert.match(logOf(program, 'warning'), /^.*answered 429.*$/);
    assert.ok(server.requestsFor('/system.').length > 1);
  });

  it('are passed over when they are too slow', async () => {
    // Neither ever ends its answer, so it does not matter how soon the time runs out.
    const slow = [server, await new SymbolServer().start()];
    for (const each of slow) each.publish(till, (response) => response.write('BSJB'));
    const moduleFilter = { mode: 'loadOnlyIncluded', includedModules: ['Pricing.dll'] };
    const env = { ...symbolVariables(slow.map(({ url }) => url).join(';')), SHARPSTEP_SYMBOL_TIMEOUT: '0.5' };
    const program = await debugTill(till, env, { launch: { symbolOptions: { moduleFilter } } });
    assert.match((await settledModule(program)).symbolStatus, /^failed: (.*timed out after 0.5 s){2}/);
  });

  it('hold up neither a stop nor the exit when silent, and are asked four at a time', async () => {
    const { answer, held } = holding();
    server.otherwise = answer;
    const program = await debugTill(till, symbolVariables(server.url));
    assert.equal(program.marker, 'call');
    assert.ok(await eventually(() => held.length >= 4));
    assert.equal(await program.runToEnd(), 0);
    assert.ok(
      program.events('module').filter(({ module }) => module.symbolStatus?.startsWith('downloading')).length > 4,
    );
    assert.equal(program.events('progressStart').length, 4);
    assert.equal(held.length, 4);
  });

  it('are asked first for a module on the stack, then for one that a breakpoint waits for', async () => {
    const { answer, held } = holding();
    server.otherwise = answer;
    const launch = { symbolOptions: { maxConcurrentDownloads: 1 } };
    const adapter = { env: symbolVariables(server.url) };
    const program = await debug('symbols/Callback', { breakAt: ['start', 'in-callback'], launch, adapter });
    assert.ok(await eventually(() => held.length > 0));
    await program.continue();
    const source = { path: '/runtime/src/System.Threading/src/Barrier.cs' };
    await program.client.request('setBreakpoints', { source, breakpoints: [{ line: 1 }] });
    for (let answered = 0; answered < 3; answered++) {
      assert.ok(await eventually(() => held.length > answered));
      held[answered].writeHead(404).end();
    }
    const names = server.requests.slice(1, 3).map((request) => path.basename(request.path));
    assert.deepEqual(names, ['system.linq.pdb', 'system.threading.pdb']);
  });

  it('bind a waiting breakpoint and refresh the stack when they answer during a stop', async () => {
    const { answer, held } = holding();
    server.publish(till, answer);
    const program = await debugTill(till, symbolVariables(server.url), { breakAt: ['visited', 'result'] });
    assert.match(program.breakpoints[1].message ?? '', /Pricing.pdb is being downloaded/);
    const format = { includeAll: true };
    const [, before] = await program.stack({ format });
    assert.equal(before.source?.path, undefined);
    const { scopes } = await program.client.request('scopes', { frameId: before.id });
    assert.ok(!(await program.expand(scopes[0])).some(({ name }) => name === 'rebate'));
    await program.stack();

    assert.ok(await eventually(() => held.length > 0));
    held[0].end(till.pdb);
    await program.waitForEvent('invalidated');
    assert.equal(program.markerOf(await program.frame(1)), 'visit');
    assert.equal((await program.locals(1)).rebate, '20');
    await program.continue();
    assert.equal(program.marker, 'result');
    assert.equal(program.breakpoints[1].verified, true);
  });

  it('bind a waiting breakpoint when they answer while the program runs', async () => {
    const { answer, held } = holding();
    server.publish(till, answer);
    const program = await debugTill(till, symbolVariables(server.url), {
      breakAt: ['after', 'result'],
      launch: { args: ['wait'] },
    });
    await program.resume();
    assert.ok(await eventually(() => held.length > 0));
    held[0].end(till.pdb);
    await program.waitForEvent(
      'breakpoint',
      ({ breakpoint }) => breakpoint.verified && breakpoint.id === program.breakpoints[1].id,
    );
    await program.client.request('evaluate', { expression: 'go', context: 'repl' });
    await program.nextStop();
    assert.equal(await program.valueOf('rebate'), '18');
  });

  it('fill one cache from two debuggers at once, and do without one that cannot be written', async () => {
    const { answer, held } = holding();
    server.publish(till, answer);
    const cache = temporaryDirectory();
    const underAFile = path.join(till.library, 'cache');
    const programs = await Promise.all(
      [cache, cache, underAFile].map((folder) => debugTill(till, symbolVariables(server.url, folder))),
    );
    assert.ok(await eventually(() => held.length === 3));
    for (const response of held) response.end(till.pdb);
    for (const program of programs) assert.match((await settledModule(program)).symbolStatus, /^loaded from http/);
    assert.deepEqual(fs.readFileSync(path.join(cache, till.key)), till.pdb);
    assert.deepEqual(
      programs.map((program) => /Downloads are not kept/.test(program.output.console)),
      [false, false, true],
    );
  });

  it('get their headers, which go to no other origin and into no log', async () => {
    const blobs = await new WebServer().start();
    blobs.otherwise = withStatus(302, { Location: `${server.url}/back` });
    server.publish(till, withStatus(302, { Location: `${blobs.url}/blob` })).routes.set('/back', withBody(till.pdb));
    const headers = { [server.url]: { Authorization: 'Bearer ${env:FEED_TOKEN}' } };
    const launch = {
      symbolOptions: { searchPaths: [server.url], headers, logLevel: 'debug' },
      logging: { engineLogging: true },
    };
    const program = await debugTill(till, { ...symbolVariables('off'), FEED_TOKEN: 'open-sesame' }, { launch });
    assert.match((await settledModule(program)).symbolStatus, /^loaded/);
    const hops = [...server.requestsFor('pricing'), ...blobs.requests, ...server.requestsFor('/back')];
    assert.deepEqual(
      hops.map(({ headers }) => headers.authorization),
      ['Bearer open-sesame', 'Bearer open-sesame', undefined, undefined],
    );
    assert.doesNotMatch(JSON.stringify([program.log, await retry(program), program.client.stderr]), /open-sesame/);
  });

  it('are reached through the proxy that the variables name', async () => {
    const proxy = await new WebServer().start();
    proxy.routes.set(`${server.url}/${till.key}`, withBody(till.pdb));
    const tunnels = new Set<string | undefined>();
    proxy.listener.on('connect', (request, socket) => {
      tunnels.add(request.url);
      socket.on('error', () => undefined).end('HTTP/1.1 404 Not Found\r\n\r\n');
    });
    const { host } = new URL(server.url);
    const proxies = { http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: '', NO_PROXY: '' };
    const program = await debugTill(till, { ...symbolVariables(`https://${host};${server.url}`), ...proxies });
    assert.match((await settledModule(program)).symbolStatus, /^loaded/);
    assert.deepEqual([...tunnels], [host]);
    assert.deepEqual(server.requests, []);
  });

  it('are not asked for what moduleFilter leaves out, until it is needed', async () => {
    server.publish(till);
    const moduleFilter = { mode: 'loadOnlyIncluded', includedModules: ['system.cons*'] };
    const launch = { justMyCode: false, symbolOptions: { moduleFilter } };
    const program = await debugTill(till, symbolVariables(server.url), { breakAt: ['call', 'visited'], launch });
    assert.match((await settledModule(program)).symbolStatus, /^not found.*moduleFilter/);
    await settledModule(program, 'System.Console.dll');
    assert.deepEqual(
      server.requests.map((request) => path.basename(request.path)),
      ['system.console.pdb'],
    );
    await program.continue();
    await program.waitForEvent('invalidated');
    assert.equal(program.markerOf(await program.frame(1)), 'visit');
  });
});
