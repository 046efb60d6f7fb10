import assert from 'node:assert/strict';
import { platform } from '../../../adapter/platform';
import { type Program, start } from '../../support';

const startWorkers = (...args: string[]): Promise<Program> =>
  start('exceptions/Workers', { compile: { aspNet: true }, launch: { args } });

async function interrupt(program: Program, workers: number): Promise<void> {
  await program.waitForOutput(/Application started/);
  await program.waitUntil('the workers', () => program.output.stdout.split('A worker runs.').length > workers);
  platform.processes.askToEnd(program.pid ?? assert.fail('The program has no pid.'));
}

describe('hosted services', () => {
  it('end without a stop when the host cancels them', async () => {
    const program = await startWorkers();
    await interrupt(program, 5);
    assert.equal(await program.runToEnd(), 0);
    assert.match(program.output.stdout, /StopAsync ran/);
  });

  it('stop for any other exception at shutdown', async () => {
    const program = await startWorkers('failing');
    await interrupt(program, 6);
    await program.nextStop();
    assert.equal(program.marker, 'flush');
  });

  it('stop for a cancellation while the host is running', async () => {
    const program = await startWorkers('timeout');
    assert.match((await program.nextStop()).text ?? '', /TaskCanceledException/);
    assert.ok((await program.stack()).some((frame) => program.markerOf(frame) === 'timeout'));
  });
});
