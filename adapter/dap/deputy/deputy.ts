// Where a program ends with its debugger, the process that an editor may kill must not be the one that attaches. So it
// hands the conversation to a second adapter, the deputy, which detaches when its input ends.
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { childProcess, outlivingParent } from '../../platform/child-processes';
import type { OtherAdapter } from '../relay';

/** In a deputy, this has the id of the adapter that the editor started. */
export const deputyVariable = 'SHARPSTEP_DEPUTY_OF';

export const isDeputy = process.env[deputyVariable] !== undefined;

export function startDeputy(): OtherAdapter {
  // Node closes a child's standard input when the child exits, as this one does at once.
  const starter = childProcess().spawn(process.execPath, [path.join(__dirname, 'start-deputy.js')], {
    ...outlivingParent,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, [deputyVariable]: String(process.pid) },
  });
  const [, output, errors, input] = starter.stdio as unknown as [null, Readable, Readable, Writable];
  starter.on('error', (error) => console.error(error));
  errors.on('data', (chunk: Buffer) => process.stderr.write(chunk)).on('error', () => undefined);
  return { kind: 'deputy', input, output };
}
