// With SHARPSTEP_TEST_DUMP=1, a test still runs its program live, but all that it looks at comes from a dump of the stop.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { DapClient } from '../../adapter/client/dap-client';
import type { Configuration, DapEvent, Requests } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { debuggingKeys } from '../../adapter/launch/configuration/keys';
import { afterTest } from './cleanup';
import { temporaryDirectory } from './paths';
import { skip } from './platforms';

type Name = keyof Requests;
type Request = (name: Name, args: object, signal?: AbortSignal) => Promise<unknown>;

const looking = [
  ...['threads', 'stackTrace', 'scopes', 'variables', 'evaluate', 'completions', 'exceptionInfo', 'readMemory'],
  ...['disassemble', 'source', 'setVariable', 'setExpression', 'sharpstep/tasks', 'cancel'],
];
const moving = ['continue', 'next', 'stepIn', 'stepOut', 'goto', 'disconnect', 'terminate'];
const refusal = /dump can only be inspected|can only be read/;

/** Whether the running test has asked for what only a live program can do. */
let needsLiveProgram = false;

/** A test that fails after such a request is skipped. */
export function skipIfItNeedsLiveProgram(test: Mocha.Test): void {
  const body = test.fn as Mocha.AsyncFunc;
  test.fn = async function (this: Mocha.Context) {
    needsLiveProgram = false;
    try {
      await body.call(this);
    } catch (error) {
      if (needsLiveProgram) skip(this, 'not on dump: it runs code in the program, or changes it');
      throw error;
    }
  };
}

/** Redirects the requests that look at a stop. `startAdapter` gives another adapter like the client's own, whose progress events are passed on. */
export function lookThroughDumps(
  client: DapClient,
  startAdapter: () => DapClient,
  passOn: (event: DapEvent) => void,
): void {
  const live = client.request.bind(client) as Request;
  const file = path.join(temporaryDirectory(), 'stop.dmp');
  const sent: Partial<Record<Name, object>> = {};
  /** The request that lists each frame of the dump, and nothing else. */
  const frames = new Map<number, Requests['stackTrace']['arguments']>();
  let isStopped = false;
  let ready: DapClient | undefined;
  let opened: Promise<DapClient> | undefined;

  const open = async (): Promise<DapClient> => {
    await live('sharpstep/saveDump', { path: file });
    const dump = startAdapter();
    const keys = Object.entries((sent.launch ?? sent.attach) as Configuration).filter(([key]) => key in debuggingKeys);
    const events = dump.events();
    dump.onEvent((event) => void (event.event.startsWith('progress') && passOn(event)));
    const initialization = await initialize(dump, { ...sent.initialize });
    await initialization.start('attach', { ...Object.fromEntries(keys), dumpPath: file }, () => Promise.resolve());
    for await (const { event } of events) if (event === 'stopped') break;
    return (ready = dump);
  };
  const close = async (): Promise<void> => {
    const closing = opened;
    [isStopped, opened, ready] = [false, undefined, undefined];
    await closing?.then((dump) => dump.close()).catch(() => undefined);
    fs.rmSync(file, { force: true });
  };
  afterTest(close);
  client.onEvent(({ event }) => void (isStopped ||= event === 'stopped'));

  /** A hover runs no code, so a dump must not refuse what the live program answers in one. */
  const isLiveHoverAnswered = async ({ frameId = 0, ...args }: Requests['evaluate']['arguments']): Promise<boolean> => {
    const listing = frames.get(frameId);
    if (!listing || args.context === 'repl') return false;
    const [frame] = ((await live('stackTrace', listing)) as Requests['stackTrace']['body']).stackFrames;
    return live('evaluate', { ...args, frameId: frame.id, context: 'hover' }).then(Boolean, () => false);
  };

  const look = async (name: Name, args: object, signal?: AbortSignal): Promise<unknown> => {
    // A request is sent at once where it can be, as a test may cancel it in its next statement.
    const dump = ready ?? (await (opened ??= open()));
    try {
      const body = await (dump.request as Request)(name, args, signal);
      needsLiveProgram ||= name === 'variables' && refusal.test(JSON.stringify(body));
      if (name !== 'stackTrace') return body;
      const asked = args as Requests['stackTrace']['arguments'];
      (body as Requests['stackTrace']['body']).stackFrames.forEach(({ id }, index) =>
        frames.set(id, { ...asked, startFrame: (asked.startFrame ?? 0) + index, levels: 1 }),
      );
      return body;
    } catch (error) {
      if (!refusal.test((error as Error).message)) throw error;
      const watch = args as Requests['evaluate']['arguments'];
      if (name === 'evaluate' && (await isLiveHoverAnswered(watch)))
        assert.fail(`The dump refuses ${watch.expression}, which needs no code to run: ${error}`);
      needsLiveProgram = true;
      throw error;
    }
  };

  const request: Request = async (name, args, signal) => {
    sent[name] = args;
    if (moving.includes(name)) await close();
    return (isStopped && looking.includes(name) ? look : live)(name, args, signal);
  };
  client.request = request as DapClient['request'];
}
