// The engine's thread. Almost any call into ICorDebug can block, and here that holds up nothing but the engine.
import { parentPort, workerData } from 'node:worker_threads';
import { countCallsIn } from '../cordebug/com';
import { EngineState } from './debuggee/engine-state';
import { createEngine } from './engine';
import type { EngineEvent } from './messages/events';
import type { EngineRequest, RequestMessage, SharedState, WorkerMessage } from './messages/requests';

type Method = (args: unknown, request: EngineRequest) => unknown;

const { taken, nativeCalls, cancelled, delivered } = workerData as SharedState;
countCallsIn(nativeCalls);

const post = (message: WorkerMessage): void => parentPort?.postMessage(message);

/** While a request runs, the events that it causes: a client must have the answer before the stop that follows it. */
let heldBack: EngineEvent[] | undefined;

const deliveryLimit = 1000;

/**
 * The program is synchronized meanwhile, so a logged line comes out exactly between the program's own, and cannot pile
 * up.
 */
function postAndWait(event: EngineEvent): void {
  Atomics.store(delivered, 0, 0);
  post({ kind: 'event', event, isAwaited: true });
  Atomics.wait(delivered, 0, 0, deliveryLimit);
}

const state = new EngineState((event) => {
  if (event.kind === 'output' && event.source !== 'notice') postAndWait(event);
  else if (heldBack && event.kind !== 'progress') heldBack.push(event);
  else post({ kind: 'event', event });
});
const engine = createEngine(state) as unknown as Record<string, Method>;

function answer({ id, method, args }: RequestMessage): void {
  const succeed = (result: unknown): void => post({ kind: 'result', id, result });
  const fail = (error: unknown): void => {
    const { blame, message } = state.failureOf(error);
    post({ kind: 'failure', id, blame, message });
  };
  try {
    state.liveIfStarted?.control.unblock();
    const result = engine[method]?.(args, { isCancelled: () => Atomics.load(cancelled, id % cancelled.length) === id });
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
  for (const event of events) post({ kind: 'event', event });
}

// Not at once: a file that was saved just before a request must have been noticed when that runs.
parentPort?.on('message', (call: RequestMessage) => setImmediate(take, call));
