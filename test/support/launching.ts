import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import type { AdapterOptions } from '../../adapter/client/dap-client';
import type { Configuration } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { debug, type DebugOptions } from './debug';
import { temporaryDirectory } from './paths';
import { isOn } from './platforms';
import { Session } from './session';

/** Writes files, by their relative paths, into a new folder. */
export function folderWith(files: Record<string, string | Buffer>): string {
  const folder = temporaryDirectory();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export async function initializedSession(adapter?: Partial<AdapterOptions>): Promise<Session> {
  const session = new Session(adapter);
  await initialize(session.client, {});
  return session;
}

/** The message with which the adapter refuses a configuration. */
export async function refusalOf(
  request: 'launch' | 'attach',
  configuration: Configuration,
  adapter?: Partial<AdapterOptions>,
): Promise<string> {
  const { client } = await initializedSession(adapter);
  return client.request(request, configuration).then(
    () => assert.fail(`The ${request} succeeded.`),
    (error: Error) => error.message,
  );
}

/** What a program finds around it when launched with these keys, and what the debugger said meanwhile. */
export async function surroundingsOf(launch: Configuration, options: DebugOptions = {}) {
  const program = await debug('Launched', { ...options, launch });
  assert.equal(await program.runToEnd(), 0);
  const seen = JSON.parse(program.output.stdout) as { args: string[]; cwd: string; env: Record<string, string> };
  return { ...seen, console: program.output.console };
}

/** The runtime's pipes, sockets and start-up semaphores that exist for a process. */
export function leftoversOf(pid: number | undefined, temporaryFolder = process.env.TMPDIR ?? '/tmp'): string[] {
  assert.ok(pid);
  // There, none of these is a file.
  if (isOn('win32')) return [];
  return [
    ...fs.readdirSync(temporaryFolder).filter((name) => name.includes(`-${pid}-`)),
    ...fs
      .readdirSync('/dev/shm')
      .filter((name) => name.startsWith(pid.toString(16).padStart(8, '0'), 'sem.clrst'.length)),
  ];
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
