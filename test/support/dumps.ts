import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { dumpTypes, type DumpType } from '../../adapter/launch/attach/diagnostics';
import type { DebugOptions } from './debug';
import { runtimeEnvironment } from './dotnet';
import type { Fixture } from './fixtures';
import { temporaryDirectory } from './paths';
import { isOn, skipOn } from './platforms';
import { Program } from './program';

export const needsDumps = (context: Mocha.Context): void => skipOn(context, 'qemu', 'createdump needs ptrace');

/** Wine puts no heap into any other than a full dump. */
export const dumpType: DumpType = isOn('wine') ? 'full' : 'heap';

/** Runs a command that crashes, and gives the dump that its runtime has written. */
export async function crashDump(command: string[], type = dumpType, env = {}): Promise<string> {
  const file = path.join(temporaryDirectory(), 'crash.dmp');
  const variables = {
    DOTNET_DbgEnableMiniDump: '1',
    DOTNET_DbgMiniDumpName: file,
    DOTNET_DbgMiniDumpType: String(dumpTypes.indexOf(type) + 1),
  };
  const [program, ...args] = command;
  const child = spawn(program, args, { env: { ...process.env, ...runtimeEnvironment, ...variables, ...env } });
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (printed = (printed + chunk).slice(-2000)));
  await once(child, 'close');
  assert.ok(fs.existsSync(file), `No dump was written.\n${printed}`);
  return file;
}

/** Opens a dump of a fixture, and waits for its stop. */
export async function openDump(
  dumpPath: string,
  fixture: Fixture,
  keys: Configuration = {},
  { adapter, client }: Pick<DebugOptions, 'adapter' | 'client'> = {},
): Promise<Program> {
  const program = new Program(fixture, adapter);
  const initialization = await initialize(program.client, { ...client });
  await initialization.start('attach', { dumpPath, ...keys }, () => Promise.resolve());
  await program.nextStop();
  return program;
}
