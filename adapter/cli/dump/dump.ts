import { DapClient } from '../../client/dap-client';
import type { Configuration, Events } from '../../client/protocol';
import { initialize } from '../../client/start-up';
import { endedWithoutExit, malformedSourceMap } from '../../errors/cli';
import { Terminal } from '../trace/terminal';
import { asText } from './format';
import { readSummary } from './summary';

export interface DumpOptions {
  searchPath?: string[];
  sourceMap?: string[];
  json?: boolean;
}

function keysOf(dumpPath: string, { searchPath = [], sourceMap = [] }: DumpOptions): Configuration {
  const pairs = sourceMap.map((text) => {
    const [, built, local] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (built === undefined) throw malformedSourceMap(text);
    return [built, local] as const;
  });
  // To decompile a frame takes seconds, and its lines would not be the reader's own.
  const keys = { dumpPath, decompile: false, symbolOptions: { searchPaths: searchPath } };
  return { ...keys, sourceFileMap: Object.fromEntries(pairs) };
}

async function open(
  client: DapClient,
  keys: Configuration,
): Promise<{ program: string; notes: string[]; stop: Events['stopped'] }> {
  const events = client.events();
  const adapter = await initialize(client, { clientID: 'sharpstep-dump' });
  await adapter.start('attach', keys, () => Promise.resolve());
  let program = '';
  const notes: string[] = [];
  for await (const { event, body } of events) {
    if (event === 'process') program = body.name;
    else if (event === 'output') notes.push(body.output.trimEnd());
    else if (event === 'stopped') return { program, notes, stop: body };
  }
  throw client.failure ?? endedWithoutExit();
}

/** Prints what a dump tells, and gives the exit code. */
export async function summarizeDump(script: string, file: string, options: DumpOptions): Promise<number> {
  const keys = keysOf(file, options);
  const client = new DapClient({ script });
  const terminal = new Terminal(false, () => void client.close());
  try {
    const summary = await readSummary(client, await open(client, keys));
    await terminal.print(options.json ? `${JSON.stringify(summary)}\n` : asText(summary));
  } catch (error) {
    if (terminal.interruption === undefined) throw error;
  } finally {
    await client.close();
  }
  return terminal.interruption ?? 0;
}
