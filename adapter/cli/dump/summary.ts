// What a person on call needs of a dump. `--json` prints this as it is.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../../client/dap-client';
import { onOneLine, outlineLocals } from '../../client/outline';
import { type Events, fullNames, type Tasks } from '../../client/protocol';
import { hasLine, linesOf, sourceLines } from '../../client/source-files';
import { Refusal } from '../../errors/client';

export interface FrameSummary {
  /** For a heading or for frames that are folded, in place of all the rest. */
  label?: string;
  method?: string;
  file?: string;
  line?: number;
  source?: string;
  locals?: Record<string, string>;
  /** How many equal frames in a row this stands for, if more than one. */
  times?: number;
}

export interface ExceptionSummary {
  type: string | undefined;
  message: string | undefined;
  /** As the exception has recorded it. Where it was thrown again, that begins before the thread's stack does. */
  stackTrace: string[];
  /** The text of the first line that the trace names, if its file is here. */
  source?: string;
  inner: ExceptionSummary[];
}

export interface ThreadSummary {
  id: number;
  name: string | undefined;
  stack: FrameSummary[];
}

export interface Summary {
  program: string;
  /** What the dump lacks, and so what is missing below. */
  notes: string[];
  /** Such as `Unhandled exception`. Nothing for a dump of a running program. */
  crash?: string;
  exception?: ExceptionSummary;
  thread: ThreadSummary;
  deadlocks: (ThreadSummary & { lockType: string; ownerThreadId?: number })[];
  suspendedCalls?: number;
  chains: { count: number; waitsFor?: string; stack: FrameSummary[] }[];
  /** Those whose objects take the most bytes. */
  types: { name: string; count: number; bytes: number }[];
}

const most = { frames: 200, framesWithLocals: 5, otherFrames: 8, chains: 5, types: 10, valueLength: 300 };

const isOfFramework = (name: string): boolean => /^(System|Microsoft)\./.test(name);

class Reader {
  private names = new Map<number, string>();

  constructor(
    private readonly client: DapClient,
    private readonly notes: string[],
  ) {}

  /** A part that the dump cannot give becomes a note, and costs no other part. */
  async unlessRefused<T>(answer: Promise<T>): Promise<T | undefined> {
    try {
      return await answer;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!this.notes.includes(error.message)) this.notes.push(error.message);
      return undefined;
    }
  }

  async readNames(): Promise<void> {
    const { threads = [] } = (await this.unlessRefused(this.client.request('threads', {}))) ?? {};
    this.names = new Map(threads.map(({ id, name }) => [id, name]));
  }

  /** An editor would show the lines once they come. Here there is only one look. */
  async awaitSymbols(program: string, threadId: number): Promise<void> {
    const { client } = this;
    const events = client.events();
    const onStack = (await this.frames(threadId, most.frames, { includeAll: true })).map(({ moduleId }) => moduleId);
    const isAwaited = ({ id, name, symbolStatus = '' }: Dap.Module): boolean =>
      symbolStatus.startsWith('downloading') &&
      !isOfFramework(name) &&
      (onStack.includes(id) || name === `${program}.dll`);
    const awaited = new Set((await client.request('modules', {})).modules.filter(isAwaited).map(({ id }) => id));
    if (awaited.size === 0) return;
    for await (const { event, body } of events) {
      if (event === 'module' && !isAwaited(body.module)) awaited.delete(body.module.id);
      if (awaited.size === 0) return;
    }
  }

  async thread(id: number, levels: number, withLocals = 0): Promise<ThreadSummary> {
    const frames = await this.frames(id, levels + 1);
    const stack = await this.stack(frames.slice(0, levels), withLocals);
    return {
      id,
      name: this.names.get(id),
      stack: frames.length > levels ? [...stack, { label: '[More frames]' }] : stack,
    };
  }

  /** The locals are those of the first frames that have source lines. */
  async stack(frames: Dap.StackFrame[], withLocals = 0): Promise<FrameSummary[]> {
    const stack: FrameSummary[] = [];
    let left = withLocals;
    for (const frame of frames) {
      const { name, source, line, presentationHint } = frame;
      const last = stack.at(-1);
      if (presentationHint === 'label' || name.startsWith('[')) stack.push({ label: name });
      else if (last?.method === name && (last.line ?? 0) === line) last.times = (last.times ?? 1) + 1;
      else if (!hasLine(frame)) stack.push({ method: name });
      else {
        const text = (await linesOf(this.client, source))[line - 1]?.trim();
        const locals = left-- > 0 ? await this.locals(frame.id) : undefined;
        stack.push({ method: name, file: source?.path ?? source?.name, line, source: text, locals });
      }
    }
    return stack;
  }

  private async frames(threadId: number, levels: number, more = {}): Promise<Dap.StackFrame[]> {
    const asking = this.client.request('stackTrace', { threadId, levels, format: { ...fullNames, ...more } });
    return (await this.unlessRefused(asking))?.stackFrames ?? [];
  }

  private async locals(frameId: number): Promise<Record<string, string>> {
    const all = (await this.unlessRefused(outlineLocals(this.client, frameId))) ?? [];
    const cut = (text: string): string =>
      text.length > most.valueLength ? `${text.slice(0, most.valueLength)}…` : text;
    return Object.fromEntries(
      all.filter(({ name }) => name !== '$exception').map((each) => [each.name, cut(onOneLine(each))]),
    );
  }
}

function exceptionOf(details: Dap.ExceptionDetails): ExceptionSummary {
  const lines = (details.stackTrace ?? '').split('\n');
  // For editors, the outermost one's text begins with those of its causes.
  const own = lines.slice(lines.findLastIndex((line) => /^The (outer|inner) /.test(line)) + 1);
  const [, file = '', line] = own.map((each) => / in (.+):line (\d+)$/.exec(each)).find(Boolean) ?? [];
  return {
    type: details.fullTypeName,
    message: details.message,
    stackTrace: own.map((line) => line.trim()).filter(Boolean),
    source: sourceLines(file)[Number(line) - 1]?.trim(),
    inner: (details.innerException ?? []).map(exceptionOf),
  };
}

export async function readSummary(
  client: DapClient,
  { program, notes, stop }: { program: string; notes: string[]; stop: Events['stopped'] },
): Promise<Summary> {
  const { threadId = 0, reason, description } = stop;
  const reader = new Reader(client, notes);
  await reader.awaitSymbols(program, threadId);
  await reader.readNames();
  const hasCrashed = reason === 'exception';
  const info = hasCrashed ? await reader.unlessRefused(client.request('exceptionInfo', { threadId })) : undefined;
  const thread = await reader.thread(threadId, most.frames, most.framesWithLocals);
  const tasks: Partial<Tasks> =
    (await reader.unlessRefused(client.request('sharpstep/tasks', { format: fullNames }))) ?? {};

  const deadlocks = (tasks.blockedThreads ?? [])
    .filter(({ isDeadlocked }) => isDeadlocked)
    .map(async ({ threadId: id, lockType, ownerThreadId }) => ({
      ...(await reader.thread(id, most.otherFrames)),
      lockType,
      ownerThreadId,
    }));
  const chains = (tasks.chains ?? []).slice(0, most.chains).map(async ({ count, waitsFor, stackFrames }) => ({
    count,
    waitsFor,
    stack: await reader.stack(stackFrames.slice(0, most.otherFrames)),
  }));
  const [deadlocked, suspended] = await Promise.all([Promise.all(deadlocks), Promise.all(chains)]);
  const heap = await reader.unlessRefused(client.request('sharpstep/heap', {}));
  return {
    program,
    notes,
    crash: hasCrashed ? description : undefined,
    exception: info?.details && exceptionOf(info.details),
    thread,
    deadlocks: deadlocked,
    suspendedCalls: tasks.suspendedCalls,
    chains: suspended,
    types: (heap?.types ?? []).slice(0, most.types).map(({ name, count, bytes }) => ({ name, count, bytes })),
  };
}
