// A library as a NuGet package brings it: a dll alone, built elsewhere, whose PDB and source are on a server.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { PortablePdb } from '../../adapter/metadata/portable-pdb';
import { debug, type DebugOptions } from './debug';
import { compile, type CompileOptions, type Fixture } from './fixtures';
import { temporaryDirectory } from './paths';
import type { Program } from './program';
import type { Session } from './session';
import { type Answer, WebServer, withBody, withStatus } from './web-server';

/** `symbols/Till` in a folder of its own, with `Pricing.dll` and without its PDB. */
export interface Till extends Fixture {
  library: string;
  pdb: Buffer;
  /** The PDB's path on a server and in the cache. */
  key: string;
  /** The text of Discounts.cs. */
  source: string;
}

export interface TillOptions extends CompileOptions {
  /** Source Link's `documents`. The library is built in `/_/src`. */
  sourceLink?: Record<string, string>;
}

export async function buildTill({ sourceLink, ...options }: TillOptions = {}): Promise<Till> {
  const build = temporaryDirectory();
  const linkFile = path.join(build, 'link.json');
  fs.writeFileSync(linkFile, JSON.stringify({ documents: sourceLink }));
  const extraArguments = [
    '/pdb:' + path.join(build, 'Pricing.pdb'),
    ...(sourceLink ? [`/sourcelink:${linkFile}`] : []),
  ];
  const isEmbedded = options.symbols === 'embedded';
  const library = await compile('symbols/Pricing', {
    library: true,
    // The library's folder is removed below, so no other test may be given the same one.
    defines: [`BUILD_${path.basename(build)}`],
    pathMap: '/_/src',
    ...options,
    extraArguments: [...extraArguments.slice(isEmbedded ? 1 : 0), ...(options.extraArguments ?? [])],
  });
  const till = await compile('symbols/Till', { references: [await compile('symbols/Pricing', { library: true })] });
  const directory = temporaryDirectory();
  fs.cpSync(till.directory, directory, { recursive: true, filter: (file) => !file.includes('Pricing.') });
  fs.copyFileSync(library.dll, path.join(directory, 'Pricing.dll'));

  const pdb = isEmbedded ? Buffer.alloc(0) : fs.readFileSync(path.join(build, 'Pricing.pdb'));
  for (const folder of [build, library.directory]) fs.rmSync(folder, { recursive: true });
  const source = fs.readFileSync(library.sources[0], 'utf8');
  const place = { directory, dll: path.join(directory, 'Till.dll'), library: path.join(directory, 'Pricing.dll') };
  return { ...till, ...place, pdb, key: isEmbedded ? '' : keyOf(pdb), source };
}

function keyOf(pdb: Buffer): string {
  const guid = Buffer.from(new PortablePdb(pdb).id.subarray(0, 16));
  guid.subarray(0, 4).swap32();
  guid.subarray(4, 8).swap16();
  return `pricing.pdb/${guid.toString('hex')}FFFFFFFF/pricing.pdb`;
}

/** Still a PDB, and with the same id. */
export function altered(pdb: Buffer): Buffer {
  return Buffer.from(pdb.toString('latin1').replace('rebate', 'rebatz'), 'latin1');
}

export function checksumOf(pdb: Buffer): string {
  const { idOffset } = new PortablePdb(pdb);
  return createHash('sha256')
    .update(Buffer.from(pdb).fill(0, idOffset, idOffset + 20))
    .digest('hex');
}

/** Answers as NuGet's does: 403 without a checksum, 404 for an unknown key, and a redirect for a known one. */
export class SymbolServer extends WebServer {
  override otherwise = demandingChecksum(withStatus(404));

  publish({ key, pdb }: Till, answer = withBody(pdb)): this {
    this.routes.set(`/${key}`, demandingChecksum(withStatus(302, { Location: '/blobs/pricing' })));
    this.routes.set('/blobs/pricing', answer);
    return this;
  }
}

function demandingChecksum(answer: Answer): Answer {
  return (response, request) => (request.headers.symbolchecksum ? answer : withStatus(403))(response, request);
}

/** No proxy of the developer's comes between the adapter and the test's servers, and no download runs out of time. */
export function symbolVariables(servers: string, cache = temporaryDirectory()): NodeJS.ProcessEnv {
  return {
    SHARPSTEP_SYMBOL_SERVERS: servers,
    SHARPSTEP_SYMBOL_CACHE: cache,
    SHARPSTEP_SYMBOL_TIMEOUT: '3600',
    no_proxy: '*',
  };
}

/** Stops before the call into the library, unless `breakAt` says otherwise. */
export function debugTill(till: Till, env: NodeJS.ProcessEnv, options: DebugOptions = {}): Promise<Program> {
  const client = { supportsInvalidatedEvent: true, supportsProgressReporting: true };
  return debug(till, { breakAt: 'call', client, adapter: { env }, ...options });
}

/** The module as the client hears of it once no download is under way. */
export async function settledModule(
  session: Session,
  name = 'Pricing.dll',
): Promise<Dap.Module & { symbolStatus: string }> {
  const isSettled = ({ module }: Dap.ModuleEvent['body']) =>
    module.name === name && !module.symbolStatus?.startsWith('downloading');
  return { symbolStatus: '', ...(await session.waitForEvent('module', isSettled)).module };
}

export function logOf(session: Session, level: string): string {
  return session
    .events('sharpstep/log')
    .flatMap((entry) => (entry.level === level ? [entry.message] : []))
    .join('\n');
}
