import { since } from '../assumption';
import { layout } from './layout';

const threading = 'System.Threading';
const task = `${threading}.Tasks.Task`;
const channels = `${threading}.Channels`;
const without = 'A suspended call that waits for it is not said to.';

const queued = { _blockedReaders: 'Deque<AsyncOperation<T>>', _waitingReadersTail: 'AsyncOperation<bool>' };
const linked = {
  _blockedReadersHead: 'BlockedReadAsyncOperation<T>',
  _waitingReadersHead: 'WaitingReadAsyncOperation',
};
const writers = {
  _blockedWritersHead: 'BlockedWriteAsyncOperation<T>',
  _waitingWritersHead: 'WaitingWriteAsyncOperation',
};
const callback = { _continuation: 'Action<object>', _continuationState: 'object', _error: 'ExceptionDispatchInfo' };

export const waitLayouts = {
  timers: layout({
    what: 'the timers of Task.Delay and PeriodicTimer',
    without,
    types: {
      [`${task}+DelayPromise`]: { _timer: 'ITimer' },
      [`${threading}.TimerQueueTimer`]: { _dueTime: 'uint' },
      [`${threading}.PeriodicTimer`]: { _state: 'State', _period: 'TimeSpan' },
      [`${threading}.PeriodicTimer+State`]: { _mrvtsc: 'ManualResetValueTaskSourceCore<bool>', _activeWait: 'bool' },
    },
  }),
  semaphores: layout({
    what: 'the count and the waiters of a SemaphoreSlim',
    without,
    types: {
      [`${threading}.SemaphoreSlim`]: { m_currentCount: 'int', m_maxCount: 'int', m_asyncHead: 'TaskNode' },
      [`${threading}.SemaphoreSlim+TaskNode`]: { Next: 'TaskNode' },
    },
  }),
  completionSources: layout({
    what: 'the task of a TaskCompletionSource',
    without,
    types: { [`${task}CompletionSource\`1`]: { _task: 'Task<TResult>' } },
  }),
  whenAll: layout({
    what: 'the tasks that Task.WhenAll has yet to see end',
    without,
    types: {
      [`${task}+WhenAllPromise`]: { _remainingToComplete: 'int' },
      [`${task}+WhenAllPromise\`1`]: { m_tasks: 'Task<T>[]', m_count: 'int' },
    },
  }),
  whenAllFailuresInField: layout({
    what: 'the failed tasks of Task.WhenAll, in a field of their own',
    versions: [8],
    without,
    types: { [`${task}+WhenAllPromise`]: { _failedOrCanceled: 'object' } },
  }),
  whenAllFailuresAsState: layout({
    what: 'the failed tasks of Task.WhenAll, as the state of its task',
    versions: since(9),
    without,
    types: { [task]: { m_stateObject: 'object' } },
  }),
  channelQueues: layout({
    what: 'the readers and writers that wait for a channel, in queues',
    versions: [8, 9],
    without,
    types: {
      [`${channels}.UnboundedChannel\`1`]: queued,
      [`${channels}.UnboundedPrioritizedChannel\`1`]: queued,
      [`${channels}.BoundedChannel\`1`]: {
        ...queued,
        _blockedWriters: 'Deque<VoidAsyncOperationWithData<T>>',
        _waitingWritersTail: 'AsyncOperation<bool>',
        _bufferedCapacity: 'int',
      },
      [`${channels}.SingleConsumerUnboundedChannel\`1`]: {
        _blockedReader: 'AsyncOperation<T>',
        _waitingReader: 'AsyncOperation<bool>',
      },
      [`${channels}.AsyncOperation\`1`]: { ...callback, '<Next>k__BackingField': 'AsyncOperation<TResult>' },
      'System.Collections.Generic.Deque`1': { _array: 'T[]' },
    },
  }),
  channelLists: layout({
    what: 'the readers and writers that wait for a channel, in linked lists',
    versions: since(10),
    without,
    types: {
      [`${channels}.UnboundedChannel\`1`]: linked,
      [`${channels}.UnboundedPrioritizedChannel\`1`]: linked,
      [`${channels}.BoundedChannel\`1`]: { ...linked, ...writers, _bufferedCapacity: 'int' },
      [`${channels}.RendezvousChannel\`1`]: { ...linked, ...writers },
      [`${channels}.SingleConsumerUnboundedChannel\`1`]: {
        _blockedReader: 'BlockedReadAsyncOperation<T>',
        _waitingReader: 'WaitingReadAsyncOperation',
      },
      [`${channels}.AsyncOperation`]: callback,
      [`${channels}.AsyncOperation\`1`]: { '<Next>k__BackingField': 'TSelf' },
    },
  }),
};
