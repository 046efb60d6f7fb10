import { DapClient } from '../../client/dap-client';
import { initialize } from '../../client/start-up';
import { plainText } from '../plain-text';
import { type Package, packagesOf } from './packages';

interface Verdict {
  name: string;
  hasSymbols: boolean;
  hasSource: boolean;
  /** Of its first dll that lacks symbols, or else of its first. */
  status: string;
}

async function judge(client: DapClient, { name, dlls }: Package): Promise<Verdict> {
  const reports = await Promise.all(dlls.map((path) => client.request('sharpstep/symbolsOfFile', { path })));
  const lacking = reports.find(({ symbolStatus }) => !symbolStatus.startsWith('loaded'));
  const hasSource = reports.every(({ source }) => source !== undefined);
  return { name, hasSymbols: !lacking, hasSource, status: (lacking ?? reports[0])?.symbolStatus ?? '' };
}

function table(verdicts: Verdict[]): string[] {
  const width = Math.max('Package'.length, ...verdicts.map(({ name }) => name.length));
  const row = (name: string, source: string, status: string): string =>
    `${name.padEnd(width)}  ${source.padEnd('Source'.length)}  ${status}`;
  const share = (has: (verdict: Verdict) => boolean): string => {
    const count = verdicts.filter(has).length;
    return `${count} of ${verdicts.length} packages (${Math.round((100 * count) / verdicts.length)}%)`;
  };
  return [
    row('Package', 'Source', 'Symbols'),
    ...verdicts.map(({ name, hasSource, status }) => row(name, hasSource ? 'yes' : 'no', status)),
    '',
    `Symbols: ${share(({ hasSymbols }) => hasSymbols)}`,
    `Source:  ${share(({ hasSource }) => hasSource)}`,
  ];
}

/** Looks for the symbols of a project's packages as a debugging session would, and prints what share have them. */
export async function surveyPackages(script: string, target: string): Promise<void> {
  const packages = packagesOf(target);
  if (packages.length === 0) return console.log('No package brings a dll.');
  const client = new DapClient({ script });
  client.onEvent(({ event, body }) => {
    if (event === 'output') process.stderr.write(plainText(body.output));
  });
  try {
    await initialize(client, { clientID: 'sharpstep-symbols' });
    const verdicts = await Promise.all(packages.map((found) => judge(client, found)));
    console.log(plainText(table(verdicts).join('\n')));
  } finally {
    await client.close();
  }
}
