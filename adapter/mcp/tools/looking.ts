import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { z } from 'zod';
import { type BlockedThread, fullNames } from '../../client/protocol';
import { hasLine } from '../../client/source-files';
import { Refusal } from '../../errors/client';
import { forAgent, needsOneOf } from '../../errors/mcp';
import { cut, firstWithin, moreOf, nextPage, pageLength } from '../answer';
import { evaluate, type Evaluation } from '../evaluation';
import { defaultFrameId, frameRow, type FrameRow, readStack, topOf } from '../frames';
import type { Session } from '../session';
import type { Sessions } from '../sessions';
import { listOf, type Tool, tool } from '../tool';
import { readVariables, type VariableRow } from '../variable-tree';
import { positive, sessionId, text, threadId, whole } from './parameters';

const start = whole.default(0);
const inFrame = { frameId: whole.optional(), threadId, sessionId };
const framesOfEach = 6;

async function frameOf(session: Session, args: { frameId?: number; threadId?: number }): Promise<number> {
  const stopped = session.requireStop();
  return args.frameId ?? defaultFrameId(session.client, args.threadId ?? stopped.threadId);
}

/** Threads that run none of the user's code come last. */
async function allStacks({ client }: Session): Promise<{ threadId: number; name: string; frames: FrameRow[] }[]> {
  const { threads } = await client.request('threads', {});
  const stacks = await Promise.all(
    threads.map(async (thread) => ({ thread, stack: await readStack(client, thread.id) })),
  );
  const rank = (stack: Dap.StackFrame[]): number => Number(!stack.some(hasLine));
  return stacks
    .sort((one, other) => rank(one.stack) - rank(other.stack))
    .map(({ thread, stack }) => ({ threadId: thread.id, name: thread.name, frames: topOf(stack, framesOfEach) }));
}

export function lookingTools(sessions: Sessions): Tool[] {
  return [
    tool({
      name: 'debug_stacktrace',
      description:
        'Show the stack of one thread or of allThreads, with awaiting callers. A frameId holds until it runs on.',
      isReadOnly: true,
      input: { threadId, allThreads: z.boolean().optional(), start, count: positive.default(30), sessionId },
      output: { frames: listOf<FrameRow>(), threads: listOf<object>() },
      async run(args) {
        const session = sessions.pick(args.sessionId);
        const stopped = session.requireStop();
        if (args.allThreads) {
          const all = await allStacks(session);
          const threads = firstWithin(all.slice(args.start, args.start + args.count));
          return { threads, more: nextPage('threads', args.start + threads.length, all.length) };
        }
        const page = { threadId: args.threadId ?? stopped.threadId, startFrame: args.start, levels: args.count };
        const { stackFrames, totalFrames } = await session.client.request('stackTrace', { ...page, format: fullNames });
        const frames = firstWithin(stackFrames.map(frameRow));
        const total = stackFrames.length === 0 ? 0 : totalFrames;
        return { threadId: page.threadId, frames, more: nextPage('frames', args.start + frames.length, total) };
      },
    }),

    tool({
      name: 'debug_variables',
      description: "List a frame's variables, or the members or items of path (e.g. order.Lines[2]). Runs no code.",
      isReadOnly: true,
      advice: 'Call debug_stacktrace for frame ids, or debug_variables with no path for the names in scope.',
      input: { path: text.optional(), depth: positive.default(1), start, count: positive.default(50), ...inFrame },
      output: { variables: listOf<VariableRow>(), total: whole },
      async run(args, { signal }) {
        const session = sessions.pick(args.sessionId);
        const { client } = session;
        const frameId = await frameOf(session, args);
        const root =
          args.path === undefined
            ? undefined
            : await client.request('evaluate', { expression: args.path, frameId, context: 'hover' }, signal);
        const parent = root ?? (await client.request('scopes', { frameId })).scopes[0];
        const heading = root && { value: cut(root.result, 4500), type: root.type };
        // Opening a lazy value would run code.
        if (!parent?.variablesReference || root?.presentationHint?.lazy) return { ...heading, variables: [], total: 0 };
        const page = await readVariables(client, parent, args, signal);
        return { ...heading, ...page, more: nextPage('in all', args.start + page.variables.length, page.total) };
      },
    }),

    tool({
      name: 'debug_evaluate',
      description:
        'Evaluate a C# expression, or several expressions, in a frame. No code runs in the program unless allowSideEffects is true, ' +
        'which assignments, changes and I/O need. Lambdas and LINQ do not.',
      advice: 'Call debug_variables for the names in scope, or debug_stacktrace for frame ids.',
      input: {
        expression: text.optional(),
        expressions: z.array(text).optional(),
        allowSideEffects: z.boolean().optional(),
        ...inFrame,
      },
      output: { value: z.string(), type: z.string(), values: listOf<object>() },
      async run({ expression, expressions, allowSideEffects = false, ...args }, call) {
        const session = sessions.pick(args.sessionId);
        const frameId = await frameOf(session, args);
        const read = (one: string, room: number): Promise<Evaluation> =>
          session.withProgress(call, () =>
            evaluate(session.client, { expression: one, frameId, allowSideEffects, room }, call.signal),
          );
        if (expression !== undefined && !expressions) return read(expression, pageLength);
        if (expression !== undefined || !expressions) throw needsOneOf('expression', 'expressions');
        const values = [];
        // In turn, as one may change what the next reads.
        for (const one of expressions) {
          const outcome = await read(one, Math.max(80, Math.floor(pageLength / expressions.length))).catch(
            (error: unknown) => {
              if (error instanceof Refusal) return { error: forAgent(error.message) };
              throw error;
            },
          );
          values.push({ expression: one, ...outcome });
        }
        return { values };
      },
    }),

    tool({
      name: 'debug_tasks',
      description:
        'Why a paused program hangs: its suspended async call chains, and threads waiting for locks or deadlocked.',
      isReadOnly: true,
      input: { start, sessionId },
      output: { isDeadlocked: z.boolean(), blockedThreads: listOf<BlockedThread>(), chains: listOf<object>() },
      async run(args, call) {
        const session = sessions.pick(args.sessionId);
        const { client } = session;
        session.requireStop();
        const tasks = await session.withProgress(call, () =>
          client.request('sharpstep/tasks', { format: fullNames }, call.signal),
        );
        const blocked = tasks.blockedThreads.toSorted(
          (one, other) => Number(other.isDeadlocked) - Number(one.isDeadlocked),
        );
        const withStacks = blocked
          .slice(0, 6)
          .map(async (thread) => ({ ...thread, frames: topOf(await readStack(client, thread.threadId), 3) }));
        const blockedThreads = firstWithin(await Promise.all(withStacks), pageLength / 2);
        const all = tasks.chains.map(({ count, waitsFor, stackFrames }) => ({
          count,
          waitsFor,
          frames: firstWithin(stackFrames.map(frameRow), 2000),
        }));
        const chains = firstWithin(all.slice(args.start), blocked.length > 0 ? pageLength / 2 : pageLength);
        const otherThreads = `${blocked.length} threads are blocked: debug_stacktrace with allThreads shows them.`;
        return {
          isDeadlocked: blocked.some(({ isDeadlocked }) => isDeadlocked),
          blockedThreads,
          suspendedCalls: tasks.suspendedCalls,
          chains,
          more: moreOf(
            nextPage('chains', args.start + chains.length, all.length),
            blockedThreads.length < blocked.length && otherThreads,
          ),
        };
      },
    }),
  ];
}
