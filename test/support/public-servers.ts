// Stands in for the public symbol servers. It is the adapter's proxy, and answers each tunnel itself, so nothing leaves loopback.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { runtimeRoot } from './dotnet';
import { compile } from './fixtures';
import { temporaryDirectory } from './paths';
import { SymbolServer, symbolVariables } from './symbols';

const hosts = ['msdl.microsoft.com', 'symbols.nuget.org'];
let certificateFile: Promise<string> | undefined;

async function makeCertificate(): Promise<string> {
  const { dll } = await compile('symbols/Certificate');
  const file = path.join(temporaryDirectory(), 'certificate.pem');
  fs.writeFileSync(file, (await promisify(execFile)(path.join(runtimeRoot, 'dotnet'), [dll, ...hosts])).stdout);
  return file;
}

export class PublicServers extends SymbolServer {
  /** What gives an adapter the default servers, and leads it here for every address. */
  variables: NodeJS.ProcessEnv = {};

  override async start(): Promise<this> {
    const file = await (certificateFile ??= makeCertificate());
    const pem = fs.readFileSync(file);
    const secure = tls.createServer({ key: pem, cert: pem }, (socket) => this.listener.emit('connection', socket));
    this.listener.on('connect', (_request, socket) => {
      socket.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
      secure.emit('connection', socket);
    });
    await super.start();
    const proxies = ['https_proxy', 'HTTPS_PROXY'].map((name) => [name, this.url] as const);
    const exceptions = ['no_proxy', 'NO_PROXY'].map((name) => [name, '127.0.0.1'] as const);
    this.variables = {
      ...symbolVariables(''),
      ...Object.fromEntries([...proxies, ...exceptions]),
      NODE_EXTRA_CA_CERTS: file,
    };
    return this;
  }

  /** The hosts that have been asked for a PDB, in order. */
  askedFor(pdb: string): (string | undefined)[] {
    return this.requestsFor(`/${pdb.toLowerCase()}/`).map(({ headers }) => headers.host);
  }
}
