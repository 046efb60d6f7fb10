// The engine's thread. Almost any call into ICorDebug can block, and here that holds up nothing but the engine.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { countCallsIn } from '../cordebug/com';
import { AheadReader } from './api/ahead-reader';
import { EngineState } from './debuggee/engine-state';
import { createEngine } from './engine';
import type { EngineEvent } from './messages/events';
import type { EngineRequest, RequestMessage, WorkerData } from './messages/requests';
import { Outbox } from './outbox';

type Method = (args: unknown, request: EngineRequest) => unknown;

const ends = workerData as WorkerData;
const { taken, nativeCalls, cancelled } = ends.shared;
countCallsIn(nativeCalls);

const port = parentPort as MessagePort;
const outbox = new Outbox(port, ends);

/** While a request runs, the events that it causes: a client must have the answer before the stop that follows it. */
let heldBack: EngineEvent[] | undefined;

const state = new EngineState((event) => {
  if (event.kind === 'output' && event.source !== 'notice') outbox.log(event);
  else if (heldBack && event.kind !== 'progress') heldBack.push(event);
  else outbox.announce(event);
  reader.noteEvent(event);
});
const engine = createEngine(state) as unknown as Record<string, Method>;

function run(method: string, args: unknown, request: EngineRequest): unknown {
  state.liveIfStarted?.control.unblock();
  return engine[method]?.(args, request);
}

const reader = new AheadReader(state, ends.shared, run, (message) => outbox.post(message));

function answer(call: RequestMessage): void {
  const { id, method, args } = call;
  const succeed = (result: unknown): void => outbox.post({ kind: 'result', id, result });
  const fail = (error: unknown): void => {
    const { blame, message } = state.failureOf(error);
    outbox.post({ kind: 'failure', id, blame, message });
  };
  try {
    const isCancelled = (): boolean => Atomics.load(cancelled, id % cancelled.length) === id;
    const { result } = reader.noteRequest(call) ?? { result: run(method, args, { isCancelled }) };
    if (result instanceof Promise) result.then(succeed, fail);
    else succeed(result);
  } catch (error) {
    fail(error);
  }
}

function take(call: RequestMessage): void {
  const last = Atomics.load(taken, 0);
  const isWithdrawn = last >= call.id || Atomics.compareExchange(taken, 0, last, call.id) !== last;
  if (isWithdrawn) return;
  const events: EngineEvent[] = (heldBack = []);
  answer(call);
  heldBack = undefined;
  for (const event of events) outbox.announce(event);
}

// Not at once: a file that was saved just before a request must have been noticed when that runs.
port.on('message', (call: RequestMessage) => setImmediate(take, call));
