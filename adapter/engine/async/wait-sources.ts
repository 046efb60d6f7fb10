// The things that an await can end at: timers, semaphores, channels and completion sources. What a call awaits does not
// lead back to them. So they are found on the heap, and followed forward to the calls that they would resume.
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { spelledName } from '../../target/types/names';
import { type NamedType, namedPart } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { type Waiter, waitersAfter, waitersOfSource } from './waiters';

export interface Wait {
  /** Completes the sentence "It waits for …". */
  description: string;
  waiters: (target: Target) => Waiter[];
}

type Reader = (source: Value, type: NamedType, overlay: Overlay) => Wait[];

const mostWaiters = 100_000;
const ticksInMillisecond = 10_000;
const unlimited = { count: 2 ** 31 - 1, time: 2 ** 32 - 1 };

function duration(milliseconds: number): string {
  const units = [
    [3_600_000, 'h'],
    [60_000, 'min'],
    [1000, 's'],
  ] as const;
  const [size, unit] = units.find(([each]) => milliseconds >= each && (each === 1000 || milliseconds % each === 0)) ?? [
    1,
    'ms',
  ];
  return `${milliseconds / size} ${unit}`;
}

/** The list may be circular. */
function linkedFrom(overlay: Overlay, first: Value, next: string): Value[] {
  const nodes = new Map<Address, Value>();
  for (let node = first; !node.isNull && !nodes.has(node.objectAddress) && nodes.size < mostWaiters;) {
    // Not as a path from the first, which would grow with the list.
    const own = overlay.reference(node.actual.type, node.objectAddress);
    nodes.set(node.objectAddress, own);
    node = own.field(next);
  }
  return [...nodes.values()];
}

const onTask = (description: string, task: Value): Wait => ({
  description,
  waiters: (target) => waitersAfter(target, { kind: 'task', task }),
});
const onSource = (description: string, source: Value): Wait => ({
  description,
  waiters: (target) => waitersOfSource(target, source),
});

const delay: Reader = (task) => {
  const timer = task.field('_timer');
  const due = timer.isNull ? unlimited.time : timer.findField('_dueTime')?.number();
  return [
    onTask(
      due === undefined ? 'a delay' : due === unlimited.time ? 'an endless delay' : `a delay of ${duration(due)}`,
      task,
    ),
  ];
};

const periodicTimer: Reader = (timer) => {
  const state = timer.field('_state');
  const period = timer.field('_period').field('_ticks').number() / ticksInMillisecond;
  const description = period < 0 ? 'a timer that never ticks' : `a timer that ticks every ${duration(period)}`;
  return state.field('_activeWait').scalar() ? [onSource(description, state.field('_mrvtsc'))] : [];
};

const semaphore: Reader = (source, _, overlay) => {
  const waiters = linkedFrom(overlay, source.field('m_asyncHead'), 'Next');
  const [count, most] = [source.field('m_currentCount').number(), source.field('m_maxCount').number()];
  const state = `count ${count}${most === unlimited.count ? '' : ` of ${most}`}, ${waiters.length} waiting`;
  return waiters.map((node) => onTask(`a semaphore (${state})`, node));
};

const completionSource: Reader = (source, type) => [onTask(`a ${spelledName(type, 'short')}`, source.field('_task'))];

function operationsIn(overlay: Overlay, list: Value | undefined): Value[] {
  if (list?.isNull !== false) return [];
  const queue = namedPart(list.type)?.definition.name === 'Deque`1' ? list.field('_array') : undefined;
  const all = queue
    ? Array.from({ length: queue.length }, (_, index) => queue.element(index))
    : linkedFrom(overlay, list, '<Next>k__BackingField');
  // One that was cancelled can stay in its queue, and still refers to a call that has gone on.
  return all.filter((operation) => !operation.isNull && operation.field('_error').isNull);
}

const lists = {
  readers: [
    '_blockedReader',
    '_waitingReader',
    '_blockedReaders',
    '_waitingReadersTail',
    '_blockedReadersHead',
    '_waitingReadersHead',
  ],
  writers: ['_blockedWriters', '_waitingWritersTail', '_blockedWritersHead', '_waitingWritersHead'],
};

const channel: Reader = (source, { args: [item] }, overlay) => {
  const name = `Channel<${item ? spelledName(item, 'short') : ''}>`;
  const capacity = source.findField('_bufferedCapacity')?.number();
  const waits = (fields: string[], description: string): Wait[] =>
    fields
      .flatMap((field) => operationsIn(overlay, source.findField(field)))
      .map((each) => onSource(description, each));
  return [
    ...waits(lists.readers, `an item from an empty ${name}`),
    ...waits(lists.writers, capacity ? `room in a full ${name} (capacity ${capacity})` : `a reader of a ${name}`),
  ];
};

const readers: [type: RegExp, Reader][] = [
  [/^System\.Threading\.Tasks\.Task\+DelayPromise$/, delay],
  [/^System\.Threading\.PeriodicTimer$/, periodicTimer],
  [/^System\.Threading\.SemaphoreSlim$/, semaphore],
  [/^System\.Threading\.Tasks\.TaskCompletionSource(`1)?$/, completionSource],
  [/^System\.Threading\.Channels\.\w+Channel`1$/, channel],
];

/** For a type whose objects can be waited for: how to get the waits that one has now. */
export function waitsIn(overlay: Overlay, type: NamedType): ((source: Value) => Wait[]) | undefined {
  const [, read] = readers.find(([name]) => type.lineage.some(({ fullName }) => name.test(fullName))) ?? [];
  return read && ((source) => read(source, type, overlay));
}
