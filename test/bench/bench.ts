// npm run bench -- [--peer 'NAME=COMMAND ARGS']... [--runs N] [--only TEXT] [--growth]
import { parseArgs } from 'node:util';
import { runCleanups, takeCleanups } from '../support/cleanup';
import '../support/hooks';
import { growth } from './growth';
import { type Adapter, median } from './trial';
import { type Workload, workloads } from './workloads';

const { values: options } = parseArgs({
  options: {
    peer: { type: 'string', multiple: true, default: [] },
    runs: { type: 'string', default: '5' },
    only: { type: 'string', default: '' },
    growth: { type: 'boolean' },
  },
});

function peerOf(text: string): Adapter {
  const [, name, command] = /^([^=\s]+)=(\S.*)$/.exec(text) ?? [];
  if (!command)
    throw new Error(`"${text}" is not a peer. Write it as 'netcoredbg=/path/netcoredbg --interpreter=vscode'.`);
  const [program, ...args] = command.trim().split(/\s+/);
  return { name, options: { script: { command: program, args } } };
}

// With extra certificates, which few machines have, Node parses every root certificate before it runs anything.
const sharpstep: Adapter = { name: 'Sharpstep', options: { env: { NODE_EXTRA_CA_CERTS: undefined } } };
const peers = options.peer.map(peerOf);

/** Nothing for an adapter that cannot do the work, or gives a wrong answer. */
async function measureOnce(workload: Workload, adapter: Adapter): Promise<number | undefined> {
  if (workload.isBeyondPeers && adapter !== sharpstep) return undefined;
  try {
    return await workload.measure(adapter);
  } catch (error) {
    console.error(`${adapter.name} failed at "${workload.name}": ${(error as Error).message.split('\n')[0]}`);
    if (adapter === sharpstep) process.exitCode = 1;
    return undefined;
  } finally {
    // How a peer ends is not what is being measured.
    await runCleanups(takeCleanups()).catch(() => undefined);
  }
}

/** The adapters take turns, so that whatever else the machine does falls on all of them alike. */
async function medians(workload: Workload): Promise<(number | undefined)[]> {
  const contenders = [
    ...[sharpstep, ...peers].map((adapter) => () => measureOnce(workload, adapter)),
    async () => workload.undebugged?.(),
  ];
  const results = contenders.map((): number[] | undefined => []);
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [index, measure] of contenders.entries()) {
      const value = results[index] && (await measure());
      results[index] = value === undefined ? undefined : [...(results[index] ?? []), value];
    }
  }
  return results.map((values) => values && median(values));
}

const figure = (value: number | undefined) =>
  value === undefined ? '–' : value.toLocaleString('en', { maximumSignificantDigits: value < 100 ? 2 : 3 });
const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

async function main() {
  const against = peers.length > 0 ? 'the better peer' : 'no debugger';
  const headings = [
    'Work',
    'Unit',
    sharpstep.name,
    ...peers.map(({ name }) => name),
    'Undebugged',
    `Times as good as ${against}`,
  ];
  printRow(headings);
  printRow(headings.map(() => '---'));
  for (const workload of options.growth ? growth : workloads) {
    if (!new RegExp(options.only, 'i').test(workload.name)) continue;
    const [own, ...others] = await medians(workload);
    const rivals = (peers.length > 0 ? others.slice(0, -1) : others).filter((value) => value !== undefined);
    const ratios = rivals.map((rival) =>
      workload.unit === 'a second' ? (own ?? 0) / rival : rival / (own ?? Infinity),
    );
    printRow([
      workload.name,
      workload.unit,
      ...[own, ...others].map(figure),
      figure(ratios.length > 0 ? Math.min(...ratios) : undefined),
    ]);
  }
}

void main();
