// A thread that keeps the helper's pipes. The engine must be able to wait for an answer without going back to its event
// loop, as in the middle of a breakpoint's condition, and Node can block on a thread's messages but not on a pipe.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type MessagePort, workerData } from 'node:worker_threads';

export interface RelaySetup {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** Takes lines for the helper, or `null` to end it. */
  port: MessagePort;
  /** Counts the messages that have been posted. */
  posted: Int32Array;
}

export type RelayMessage = { line: string } | { ended: string };

const longestComplaint = 600;

const { command, args, env, port, posted } = workerData as RelaySetup;

function post(message: RelayMessage): void {
  port.postMessage(message);
  Atomics.add(posted, 0, 1);
  Atomics.notify(posted, 0);
}

const helper = spawn(command, args, { env, cwd: '/', windowsHide: true });
let complaint = '';
const complain = (text: string): string => (complaint = (complaint + text).slice(0, longestComplaint));

createInterface({ input: helper.stdout }).on('line', (line) => post({ line }));
helper.stderr.setEncoding('utf8').on('data', complain);
helper.on('error', ({ message }) => complain(message));
// A write to a helper that has died fails, and its end is reported below.
helper.stdin.on('error', () => undefined);
helper.on('close', (_, signal) => {
  post({ ended: complaint.replace(/\s+/g, ' ').trim() || (signal ? `It got ${signal}.` : '') });
  port.close();
});
port.on('message', (line: string | null) => (line === null ? helper.kill('SIGKILL') : helper.stdin.write(`${line}\n`)));
