// Asks whichever of the two models knows.
import { attempt } from '../../errors/failure';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { knownField } from '../../target/types/private-fields';
import { Overlay } from '../../values/overlay';
import { staticValue } from '../../values/static-value';
import type { AsyncCall, AsyncMethod, AsyncModel, Dispatch, ResultSink } from './model';
import { runtimeAsync } from './runtime-async/model';
import { stateMachines } from './state-machines/model';

export const asyncModels: readonly AsyncModel[] = [stateMachines, runtimeAsync];

export function fromEither<T>(ask: (model: AsyncModel) => T | undefined): T | undefined {
  for (const model of asyncModels) {
    const answer = ask(model);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

interface InMethod {
  module: Module;
  definition: MethodDef;
}

/** Each frame of each stack is asked about several times. */
const ordinaryMethods = new WeakSet<MethodDef>();

/** The async method or async iterator whose statements are in this method. */
export function asyncMethodOf({ module, definition }: InMethod): AsyncMethod | undefined {
  if (ordinaryMethods.has(definition)) return undefined;
  const method = fromEither((model) => model.methodOf(module, definition));
  if (!method) ordinaryMethods.add(definition);
  return method;
}

export const asyncCallOf = (target: Target, frame: Frame): AsyncCall | undefined =>
  asyncMethodOf(frame)?.callIn(target, frame);

export function isAsyncVoid({ declared }: AsyncMethod): boolean {
  const { returnType } = declared.signature;
  return returnType.kind === 'primitive' && returnType.name === 'void';
}

export const isFinished = (frame: Frame): boolean => asyncMethodOf(frame)?.isFinishedIn(frame) ?? false;

export const calleeOfStub = (target: Target, thread: Thread): Frame | undefined =>
  attempt(() => fromEither((model) => model.calleeOfStub(target, thread)));

export const isDispatcher = ({ module, definition }: InMethod): boolean =>
  asyncModels.some((model) => model.isDispatcher(module, definition));

export const dispatchOf = (target: Target, frame: Frame): Dispatch | undefined =>
  fromEither((model) => model.dispatchOf(target, frame));

const runsDelegateOfTask = ({ definition }: Frame): boolean =>
  definition.name === 'ExecuteWithThreadLocal' && definition.owner.fullName === 'System.Threading.Tasks.Task';

/** Whether the frame is the framework's that runs awaited work: the delegate of a task, or resumed calls. */
export const runsAwaitedWork = (frame: Frame): boolean => runsDelegateOfTask(frame) || isDispatcher(frame);

/** For such a frame. */
export function sinkOfWork(target: Target, frame: Frame): ResultSink | undefined {
  if (!runsDelegateOfTask(frame)) return dispatchOf(target, frame)?.sink;
  // Its own `this` is optimized away, but the task is the thread's current one.
  const field = knownField(frame.method.owner, 't_currentTask');
  const task = field && staticValue(new Overlay(target), field, frame);
  return task?.isNull === false ? { kind: 'task', task } : undefined;
}
