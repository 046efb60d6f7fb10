import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, type Program, temporaryDirectory } from '../../support';
import { sdkRoot } from '../../support/dotnet';
import {
  buildTill,
  debugTill,
  logOf,
  settledModule,
  SymbolServer,
  symbolVariables,
  type Till,
} from '../../support/symbols';
import { WebServer, withBody, withStatus } from '../../support/web-server';

const everyLibrary = { launch: { justMyCode: false } };

async function textOfTopFrame({ client, topFrame: { source } }: Program): Promise<string> {
  return (await client.request('source', { source, sourceReference: source?.sourceReference ?? 0 })).content;
}

/** With the PDB beside the dll, stopped in the library. */
async function stopInLibrary(till: Till, launch = {}, cache?: string): Promise<Program> {
  if (till.pdb.length > 0) fs.writeFileSync(path.join(till.directory, 'Pricing.pdb'), till.pdb);
  const program = await debugTill(till, symbolVariables('off', cache), { launch });
  await program.stepIn();
  return program;
}

async function linkedTill(): Promise<{ server: WebServer; till: Till }> {
  const server = await new WebServer().start();
  const till = await buildTill({ sourceLink: { '/_/*': `${server.url}/raw/*` } });
  server.routes.set('/raw/src/Discounts.cs', withBody(till.source));
  return { server, till };
}

describe('source that is not on this machine', () => {
  it('steps into an optimised library whose PDB and source both come from the server', async () => {
    const server = await new SymbolServer().start();
    const till = await buildTill({ optimize: true, sourceLink: { '/_/*': `${server.url}/raw/*` } });
    server.publish(till).routes.set('/raw/src/Discounts.cs', withBody(till.source));
    const program = await debugTill(till, symbolVariables(server.url), everyLibrary);
    await settledModule(program);

    await program.stepIn();
    assert.equal(program.marker, 'rebate');
    assert.equal(server.requestsFor('/raw/').length, 0);
    assert.equal(await textOfTopFrame(program), till.source);
    await program.stepOver();
    assert.equal(program.marker, 'visit');
    await program.stepOut();
    assert.equal(program.marker, 'call');
    assert.equal(await program.runToEnd(), 0);
  });

  it('serves embedded source, and takes a breakpoint in it by its reference alone', async () => {
    const till = await buildTill({ symbols: 'embedded', extraArguments: ['/embed'] });
    const program = await stopInLibrary(till);
    const { sourceReference, origin } = program.topFrame.source ?? {};
    assert.equal(origin, 'embedded source');
    assert.equal(await textOfTopFrame(program), till.source);

    const { line } = till.marker('result');
    const source = { sourceReference };
    const locations = await program.client.request('breakpointLocations', { source, line });
    assert.equal(locations.breakpoints.length, 1);
    const { breakpoints } = await program.client.request('setBreakpoints', { source, breakpoints: [{ line }] });
    assert.equal(breakpoints[0].source?.sourceReference, sourceReference);
    await program.continue();
    assert.equal(program.marker, 'result');
    assert.equal(await program.valueOf('rebate'), '20');
    await assert.rejects(program.client.request('source', { sourceReference: 999 }), /no source with the reference/);
  });

  it("steps into a source generator's output", async () => {
    const packs = path.join(sdkRoot, 'packs', 'Microsoft.NETCore.App.Ref');
    const pack = path.join(packs, fs.readdirSync(packs)[0]);
    const generator = path.join(pack, 'analyzers', 'dotnet', 'cs', 'System.Text.RegularExpressions.Generator.dll');
    const program = await debug('symbols/Generated', {
      breakAt: 'call',
      compile: { extraArguments: [`/analyzer:${generator}`] },
    });
    await program.stepIn();
    assert.equal(program.topFrame.source?.name, 'RegexGenerator.g.cs');
    assert.match((await textOfTopFrame(program)).split('\n')[program.line - 1], /Regex Digits\(\) =>/);
  });

  it('binds a breakpoint that the client kept from an earlier run, and lists the file', async () => {
    const till = await buildTill({ symbols: 'embedded', extraArguments: ['/embed'] });
    const program = await debugTill(till, symbolVariables('off'), { breakAt: [], launch: { stopAtEntry: true } });
    const source = { path: '/_/src/Discounts.cs', sourceReference: 41 };
    await program.client.request('setBreakpoints', { source, breakpoints: [{ line: till.marker('visit').line }] });
    await program.continue();
    assert.equal(program.marker, 'visit');
    assert.equal(await textOfTopFrame(program), till.source);
    const { sources } = await program.client.request('loadedSources', {});
    assert.deepEqual(
      sources.find(({ name }) => name === 'Discounts.cs'),
      program.topFrame.source,
    );
  });

  it("shows a library's own text in place of another file at its path", async () => {
    const folder = temporaryDirectory();
    fs.writeFileSync(path.join(folder, 'Discounts.cs'), 'class Other {}');
    const till = await buildTill({ optimize: true, pathMap: folder, extraArguments: ['/embed'] });
    const program = await stopInLibrary(till, everyLibrary.launch);
    assert.notEqual(program.topFrame.source?.path, path.join(folder, 'Discounts.cs'));
    assert.equal(await textOfTopFrame(program), till.source);
  });

  it("does not take a file of the user's for a library's of the same name", async () => {
    const till = await buildTill({ optimize: true, symbols: 'embedded' });
    const file = path.join(temporaryDirectory(), 'Discounts.cs');
    fs.writeFileSync(file, till.source.replace('Pricing', 'Mine'));
    const { client } = await debugTill(till, symbolVariables('off'), { launch: { requireExactSource: false } });
    const breakpoints = [{ line: till.marker('result').line }];
    const answer = await client.request('setBreakpoints', { source: { path: file }, breakpoints });
    assert.equal(answer.breakpoints[0].reason, 'pending');
  });

  it('keeps a fetched source, and fetches it again once the copy is damaged', async () => {
    const { server, till } = await linkedTill();
    const cache = temporaryDirectory();
    await textOfTopFrame(await stopInLibrary(till, {}, cache));
    const program = await stopInLibrary(till, {}, cache);
    assert.equal(await textOfTopFrame(program), till.source);
    assert.equal(server.requests.length, 1);
    assert.match(logOf(program, 'debug'), /Discounts.cs from the cache/);

    const kept = path.join(cache, '.sharpstep', 'sources');
    fs.writeFileSync(path.join(kept, fs.readdirSync(kept)[0]), 'damaged');
    assert.equal(await textOfTopFrame(program), till.source);
    assert.equal(server.requests.length, 2);
  });

  it('refuses a text that was not the one compiled, and bears other line ends', async () => {
    const { server, till } = await linkedTill();
    const program = await stopInLibrary(till);
    const answerWith = (answer: typeof server.otherwise) => server.routes.set('/raw/src/Discounts.cs', answer);
    answerWith(withBody(till.source.replace('10', '11')));
    await assert.rejects(textOfTopFrame(program), /checksum does not match/);
    answerWith(withStatus(404));
    await assert.rejects(textOfTopFrame(program), /Discounts.cs could not be fetched from http.*404/);
    answerWith(withBody(till.source.replaceAll('\n', '\r\n')));
    assert.match(await textOfTopFrame(program), /price \/ 10/);
  });

  it('heeds sourceLinkOptions, in a redirect too', async () => {
    const { server, till } = await linkedTill();
    const refused = await stopInLibrary(till, { sourceLinkOptions: { '*': { enabled: false } } });
    assert.equal(refused.topFrame.source?.sourceReference, undefined);
    assert.equal(server.requests.length, 0);

    server.routes.set('/raw/src/Discounts.cs', withStatus(302, { Location: '/elsewhere' }));
    const sourceLinkOptions = { '*': { enabled: false }, [`${server.url}/raw/*`]: { enabled: true } };
    await assert.rejects(textOfTopFrame(await stopInLibrary(till, { sourceLinkOptions })), /not allowed/);
    assert.deepEqual(
      server.requests.map((request) => request.path),
      ['/raw/src/Discounts.cs'],
    );
  });

  it('has the symbols that the program gives to Assembly.Load', async () => {
    const till = await buildTill({ extraArguments: ['/embed'] });
    const pdb = path.join(temporaryDirectory(), 'symbols');
    fs.writeFileSync(pdb, till.pdb);
    const host = { ...(await compile('symbols/FromBytes')), markers: till.markers, marker: till.marker };
    const program = await debug(host, { breakAt: 'result', launch: { args: [till.library, pdb] } });
    assert.equal(program.marker, 'result');
    assert.equal(await program.valueOf('rebate'), '5');
    const { modules } = await program.client.request('sharpstep/symbols', { moduleId: 'Pricing.dll' });
    assert.equal(modules[0].symbolStatus, "loaded from the program's memory");
  });
});
