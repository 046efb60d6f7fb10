import { version } from '../../../package.json';
import { DapClient } from '../../client/dap-client';
import type { Finding } from '../../client/protocol';
import { initialize } from '../../client/start-up';
import { asFailure } from '../../errors/failure';
import { findingsOn } from './assumptions';
import { debugProbe } from './probe';

function print({ subject, verdict, text }: Finding): void {
  const label = `${verdict.padEnd('warning'.length)}  ${subject.padEnd('Debugging'.length)}  `;
  console.log(label + text.trim().replaceAll('\n', `\n${' '.repeat(label.length)}`));
}

/** Prints what works and what does not, and gives the exit code. */
export async function doctor(script: string): Promise<number> {
  console.log(`Sharpstep ${version}, ${script}\n`);
  const client = new DapClient({ script, env: { ...process.env, SHARPSTEP_SYMBOL_SERVERS: 'off' } });
  try {
    const adapter = await initialize(client, { clientID: 'sharpstep-doctor' });
    const { findings, runtimes } = await client.request('sharpstep/installation', {});
    findings.forEach(print);
    if (findings.some(({ verdict }) => verdict === 'problem')) return 1;
    const newestOfEach = new Map(runtimes.map((runtime) => [runtime.major, runtime]));
    for (const { version, folder } of newestOfEach.values()) {
      findingsOn(version, await client.request('sharpstep/assumptions', { folder })).forEach(print);
    }
    print({ subject: 'Debugging', verdict: 'ok', text: await debugProbe(client, adapter) });
    return 0;
  } catch (error) {
    print({ subject: 'Debugging', verdict: 'problem', text: asFailure(error).message });
    return 1;
  } finally {
    await client.close();
  }
}
