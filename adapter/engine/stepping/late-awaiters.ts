// An async call can end before anybody waits for it: its caller may be at an earlier await, or not yet at this one. Then
// the step has to wait for whoever comes to take the result.
import { disposableList } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import type { IlOffset } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { namedPart } from '../../target/types/type';
import { Overlay } from '../../values/overlay';
import type { AsyncCall, ResultSink, WatchParts } from '../async/model';
import { isDispatcher, isFinished } from '../async/models';
import { objectsAfter } from '../async/waiters';
import type { StopReason } from '../messages/events';

export interface Consumption {
  thread: Thread;
  /** The frame that awaits or waits, or a dispatcher that takes the result for the call that it resumes next. */
  consumer: Frame;
  /** The one that it has called. */
  inner: Frame;
}

type OnHit = (thread: Thread) => StopReason | undefined;

const start = 0 as IlOffset;
const taskType = 'System.Threading.Tasks.Task';

/**
 * The bit that a task has for debuggers. Whoever takes its result then first calls `notifyingMethod`, which clears it.
 */
const notifyingBit = 0x10000000;
const notifyingMethod = 'NotifyDebuggerOfWaitCompletion';

function askForNotice(target: Target, object: Address): boolean {
  const type = namedPart(target.memory.typeAt(object));
  if (!type?.ancestor(taskType)) return false;
  const flags = new Overlay(target).reference(type, object).field('m_stateFlags');
  target.live.controller.writeMemory(
    flags.place.address,
    Buffer.from(Int32Array.of(flags.number() | notifyingBit).buffer),
  );
  return true;
}

function watchTasks({ target, boundBreakpoints }: WatchParts, sinks: ResultSink[], onHit: OnHit): Disposable[] {
  const { module, definition } = target.types.core(taskType);
  const method = definition.methods.find(({ name }) => name === notifyingMethod);
  if (!method) return [];
  const objects = sinks.flatMap((sink) => objectsAfter(target, sink));
  const asked = objects.filter((object) => attempt(() => askForNotice(target, object)));
  target.memory.forget();
  return asked.length > 0 ? [boundBreakpoints.bind({ module, method: method.token, offset: start }, { onHit })] : [];
}

/** An async iterator is itself what its consumer awaits. */
function watchIterator(parts: WatchParts, call: AsyncCall, onAsked: OnHit): Disposable[] {
  const { module, body } = call.method;
  const { boundBreakpoints } = parts;
  const identity = call.method.watch(parts, call, () => undefined);
  const onHit: OnHit = (thread) => (thread.top && identity.isRunBy(thread.top) !== false ? onAsked(thread) : undefined);
  const methods = body.owner.methods.filter(({ name }) => name.endsWith('.GetResult'));
  return [
    identity,
    ...methods.map(({ token }) => boundBreakpoints.bind({ module, method: token, offset: start }, { onHit })),
  ];
}

/** Nothing where the framework only hands the result on, as it does to the task of a `Task.Run`. */
function consumptionOn({ modules }: Target, thread: Thread): Consumption | undefined {
  let inner: Frame | undefined;
  for (const frame of thread.frames()) {
    if (inner && (frame.module !== modules.core || isDispatcher(frame)))
      return isFinished(frame) ? undefined : { thread, consumer: frame, inner };
    inner = frame;
  }
  return undefined;
}

/** Reports who asks for a result that lies in one of these. A pooled `ValueTask` gives no sign of that. */
export function watchForConsumer(
  parts: WatchParts,
  sinks: ResultSink[],
  report: (consumption: Consumption) => StopReason | undefined,
): Disposable {
  const onHit: OnHit = (thread) => {
    const consumption = consumptionOn(parts.target, thread);
    return consumption && report(consumption);
  };
  const tasks = sinks.filter(({ kind }) => kind === 'task');
  return disposableList([
    ...sinks.flatMap((sink) => (sink.kind === 'source' ? watchIterator(parts, sink.iterator, onHit) : [])),
    ...watchTasks(parts, tasks, onHit),
  ]);
}
