// No other thread runs while the program is stopped. So an atomic operation is a plain one, and a wait would never end.
import { attempt } from '../../../errors/failure';
import { dependsOn, lockHeld, needsRuntime, waits } from '../../../errors/interpreter';
import type { Address } from '../../../target/memory';
import { runtimeThreads } from '../../../target/runtime-threads';
import type { Machine } from '../machine';
import { asLong, type Slot } from '../slots';
import { bytesOf, type Storage, storageNamed } from '../storage';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

/** Stores what `change` makes of the referent of the first argument, and gives the old value. */
function update(change: (call: Call, old: Slot, storage: Storage) => Slot | undefined): Intrinsic {
  return (call) => {
    const { machine } = call;
    const storage = machine.storageOf(call.routine.method.returnType);
    const old = machine.heap.load(storage, call.address(0));
    const changed = change(call, old, storage);
    if (changed !== undefined) machine.heap.store(storage, call.address(0), changed);
    return old;
  };
}

const compareExchange = update((call, old, storage) =>
  bytesOf(storage, old).equals(bytesOf(storage, call.slot(2))) ? call.slot(1) : undefined,
);

/** For every form of `Enter` and `TryEnter`. Some report through a `ref bool` at the end. */
const enter: Intrinsic = (call) => {
  const { machine } = call;
  if (call.address(0) === 0) throw machine.raising('ArgumentNullException');
  machine.locks.enter(call.address(0));
  if (call.parameter(-1)?.kind === 'byref') return machine.heap.store(storageNamed('u1'), call.address(-1), 1);
  return call.routine.method.definition.name === 'TryEnter' || undefined;
};

const exit: Intrinsic = (call) => {
  if (!call.machine.locks.exit(call.address(0))) throw needsRuntime('leaving a lock that it did not take');
};

function threadObject({ threadId, target, overlay }: Machine): Address {
  return overlay.blocks.once(`thread ${threadId}`, () => {
    using object = attempt(() => target.threads.get(threadId)?.native.object());
    const address = object?.referent;
    if (!address) throw dependsOn('the thread that runs it');
    return address;
  });
}

const idOfThread: Intrinsic = (call) => {
  const { objects, heap } = call.machine;
  return heap.loadInt(objects.fieldAddress(call.address(0), '_managedThreadId'));
};

/** An iterator is its own enumerator on the thread that made it, and makes a new one on any other. Both give the same. */
function isProgramsIterator({ current, overlay }: Machine): boolean {
  if (!current || !current.routine.name.endsWith('.GetEnumerator') || overlay.owns(current.receiver)) return false;
  return /^System\.Linq\.Enumerable\+Iterator`1$|\+<.*>d(__\w+)?(`\d+)?$/.test(current.routine.method.owner.fullName);
}

const currentThreadId: Intrinsic = ({ machine }) => {
  // So that a query which the program has kept is not changed by being read.
  if (machine.effects && isProgramsIterator(machine)) return -1;
  const { objects, heap, target, overlay, threadId } = machine;
  return overlay.blocks.once<number>(`managed id ${threadId}`, () => {
    const object = attempt(() => threadObject(machine));
    if (object) return heap.loadInt(objects.fieldAddress(object, '_managedThreadId'));
    // A thread has no object until the program wants one. The main thread is the runtime's first.
    if (threadId === target.host.mainThreadId) return 1;
    const id = attempt(() => runtimeThreads(target))?.find((each) => each.id === threadId)?.managedId;
    if (id === undefined) throw dependsOn('the thread that runs it');
    return id;
  });
};

const systemThreadId: Intrinsic = ({ machine, routine }) =>
  machine.storageOf(routine.method.returnType).fit(machine.threadId);

const wait: Intrinsic = () => {
  throw waits();
};

const contend: Intrinsic = () => {
  throw lockHeld();
};

/** A service container queues a background compilation when it resolves a service twice. Dropping it changes no result. */
const queueWork: Intrinsic = (call) =>
  call.machine.current?.routine.name.includes('.DynamicServiceProviderEngine.') ? true : call.interpret();

export const threading: Intrinsics = {
  'System.Threading.ThreadPool': { UnsafeQueueUserWorkItem: queueWork },
  'System.Threading.Interlocked': {
    Exchange: update((call) => call.slot(1)),
    CompareExchange: compareExchange,
    ExchangeAdd: update((call, old) => BigInt.asIntN(64, asLong(old) + asLong(call.slot(1)))),
    MemoryBarrier: doNothing,
    ReadMemoryBarrier: doNothing,
    MemoryBarrierProcessWide: doNothing,
  },
  'System.Threading.Volatile': { ReadBarrier: doNothing, WriteBarrier: doNothing },
  'System.Threading.Monitor': {
    Enter: enter,
    TryEnter: enter,
    Exit: exit,
    IsEntered: (call) => call.machine.locks.isEntered(call.address(0)),
    Wait: wait,
  },
  'System.Threading.Lock': { CreateWaitEvent: contend, LazyInitializeOrEnter: contend },
  'System.Threading.LowLevelSpinWaiter': { Wait: contend },
  'System.Threading.Thread': {
    get_CurrentThread: (call) => BigInt(threadObject(call.machine)),
    get_ManagedThreadId: idOfThread,
    Sleep: wait,
    SpinWait: wait,
    Yield: wait,
    Join: wait,
  },
  'Interop+Sys': { TryGetUInt32OSThreadId: systemThreadId, GetUInt64OSThreadId: systemThreadId },
  'Interop+Kernel32': { GetCurrentThreadId: systemThreadId },
  'System.Threading.SpinWait': { SpinOnce: wait },
  'System.Threading.WaitHandle': { WaitOneNoCheck: wait },
  'System.Threading.Tasks.Task': { SpinThenBlockingWait: wait },
  'System.Environment': { get_CurrentManagedThreadId: currentThreadId },
  'System.Diagnostics.Debugger': { NotifyOfCrossThreadDependency: doNothing },
};
