import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { DapClient } from '../../client/dap-client';
import { sourceLines } from '../../client/source-files';
import type { Initialization } from '../../client/start-up';
import { probeMisbehaved } from '../../errors/installation';

/** Builds a small program, stops it at a breakpoint, and compares a value there with what the program prints. */
export async function debugProbe(client: DapClient, adapter: Initialization): Promise<string> {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'sharpstep-doctor-'));
  try {
    // Not `cpSync`, which in Node 22 on Windows garbles a path with letters beyond ASCII.
    await fs.promises.cp(path.join(__dirname, 'probe'), project, { recursive: true });
    const source = path.join(project, 'Program.cs');
    const line = sourceLines(source).findIndex((text) => text.endsWith('// stop')) + 1;
    const events = client.events();
    await adapter.start('launch', { project }, async () => {
      await client.request('setBreakpoints', { source: { path: source }, breakpoints: [{ line }] });
    });

    let read: string | undefined;
    let printed = '';
    for await (const { event, body } of events) {
      if (event === 'stopped') read = await readAndContinue(client, body.threadId ?? 0);
      else if (event === 'output' && body.category === 'stdout') printed += body.output;
      else if (event === 'terminated') break;
    }
    if (read === undefined) throw client.failure ?? probeMisbehaved('did not stop at its breakpoint');
    const runtime = printed.trim();
    if (read !== `"${runtime}"`) throw probeMisbehaved(`printed "${runtime}" where the debugger read ${read}`);
    return `built a program, stopped it on .NET ${runtime}, and ran an expression`;
  } finally {
    await fs.promises.rm(project, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function readAndContinue(client: DapClient, threadId: number): Promise<string> {
  const { stackFrames } = await client.request('stackTrace', { threadId, levels: 1 });
  // A lambda exercises both Roslyn and func-eval.
  const expression = 'System.Array.Find(new[] { runtime }, text => text != null)';
  const { result } = await client.request('evaluate', { expression, frameId: stackFrames[0]?.id, context: 'watch' });
  await client.request('continue', { threadId });
  return result;
}
