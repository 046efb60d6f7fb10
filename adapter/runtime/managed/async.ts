import { since } from '../assumption';
import { layout } from './layout';

const services = 'System.Runtime.CompilerServices';
const tasks = 'System.Threading.Tasks';
const without =
  'Awaiting callers are not shown beyond it, a step out does not follow it, and no user-unhandled stop looks past it.';

export const asyncLayouts = {
  taskContinuations: layout({
    what: 'the list of what runs when a task completes',
    without,
    types: {
      [`${tasks}.Task`]: { m_continuationObject: 'object', t_currentTask: 'Task' },
      [`${tasks}.AwaitTaskContinuation`]: { m_action: 'Action' },
      [`${tasks}.ContinueWithTaskContinuation`]: { m_task: 'Task' },
      [`${tasks}.TaskCompletionSource`]: { _task: 'Task' },
      [`${services}.AsyncMethodBuilderCore+ContinuationWrapper`]: { _continuation: 'Action' },
    },
  }),
  valueTaskSources: layout({
    what: 'the callback of a ValueTask source',
    without,
    types: {
      [`${tasks}.Sources.ManualResetValueTaskSourceCore\`1`]: {
        _continuation: 'Action<object>',
        _continuationState: 'object',
      },
      [`${tasks}.Task+WhenEachState`]: { _waitForNextCompletedTask: 'ManualResetValueTaskSourceCore<bool>' },
      [`${services}.PoolingAsyncValueTaskMethodBuilder\`1+StateMachineBox`]: {
        _valueTaskSource: 'ManualResetValueTaskSourceCore<TResult>',
      },
    },
  }),
  stateMachineBoxes: layout({
    what: 'the builders and boxes of state machines',
    without,
    types: {
      [`${services}.AsyncTaskMethodBuilder`]: { m_task: 'Task<VoidTaskResult>' },
      [`${services}.AsyncTaskMethodBuilder\`1`]: { m_task: 'Task<TResult>' },
      [`${services}.AsyncValueTaskMethodBuilder`]: { m_task: 'Task<VoidTaskResult>' },
      [`${services}.AsyncValueTaskMethodBuilder\`1`]: { m_task: 'Task<TResult>' },
      [`${services}.PoolingAsyncValueTaskMethodBuilder`]: { m_task: 'StateMachineBox<VoidTaskResult>' },
      [`${services}.PoolingAsyncValueTaskMethodBuilder\`1`]: { m_task: 'StateMachineBox<TResult>' },
      [`${services}.AsyncIteratorMethodBuilder`]: { m_task: 'Task<VoidTaskResult>' },
      [`${services}.AsyncVoidMethodBuilder`]: { _builder: 'AsyncTaskMethodBuilder' },
      [`${services}.AsyncTaskMethodBuilder\`1+AsyncStateMachineBox\`1`]: { StateMachine: 'TStateMachine' },
      [`${services}.PoolingAsyncValueTaskMethodBuilder\`1+StateMachineBox\`1`]: { StateMachine: 'TStateMachine' },
    },
  }),
  awaiters: layout({
    what: 'the task that an awaiter waits for',
    without: 'An await of `WhenAny`, or one that suppresses exceptions, is taken to throw.',
    types: {
      [`${services}.TaskAwaiter`]: { m_task: 'Task' },
      [`${services}.TaskAwaiter\`1`]: { m_task: 'Task<TResult>' },
      [`${services}.ValueTaskAwaiter`]: { _value: 'ValueTask' },
      [`${services}.ValueTaskAwaiter\`1`]: { _value: 'ValueTask<TResult>' },
      [`${services}.ConfiguredTaskAwaitable+ConfiguredTaskAwaiter`]: {
        m_task: 'Task',
        m_options: 'ConfigureAwaitOptions',
      },
      [`${services}.ConfiguredTaskAwaitable\`1+ConfiguredTaskAwaiter`]: {
        m_task: 'Task<TResult>',
        m_options: 'ConfigureAwaitOptions',
      },
      [`${services}.ConfiguredValueTaskAwaitable+ConfiguredValueTaskAwaiter`]: { _value: 'ValueTask' },
      [`${services}.ConfiguredValueTaskAwaitable\`1+ConfiguredValueTaskAwaiter`]: { _value: 'ValueTask<TResult>' },
    },
  }),
  runtimeAsync: layout({
    what: 'the continuations of runtime-async methods, and the dispatcher that resumes them',
    versions: since(11),
    without,
    types: {
      [`${tasks}.Task`]: { m_stateObject: 'object' },
      [`${services}.Continuation`]: { Next: 'Continuation', ResumeInfo: 'ResumeInfo*', Flags: 'ContinuationFlags' },
      [`${services}.ContinuationFlags`]: {
        ExceptionIndexFirstBit: 'ContinuationFlags',
        ExceptionIndexNumBits: 'ContinuationFlags',
      },
      [`${services}.ResumeInfo`]: { DiagnosticIP: 'void*' },
      [`${services}.RuntimeAsyncTaskContinuation`]: { Task: 'Task', RuntimeAsyncTask: 'Task' },
      [`${services}.AsyncDispatcherInfo`]: {
        Next: 'AsyncDispatcherInfo*',
        NextContinuation: 'Continuation',
        CurrentTask: 'Task',
        t_current: 'AsyncDispatcherInfo*',
      },
      [`${services}.AsyncHelpers`]: { t_runtimeAsyncAwaitState: 'RuntimeAsyncAwaitState' },
      [`${services}.AsyncHelpers+RuntimeAsyncAwaitState`]: { StackState: 'RuntimeAsyncStackState*' },
      [`${services}.AsyncHelpers+RuntimeAsyncStackState`]: {
        Next: 'RuntimeAsyncStackState*',
        TaskContinuation: 'RuntimeAsyncTaskContinuation',
      },
    },
  }),
  hostedServices: layout({
    what: 'the tokens with which the generic host stops a service',
    without: 'The cancellation that ends a BackgroundService can stop as user-unhandled.',
    types: {
      'Microsoft.Extensions.Hosting.BackgroundService': { _stoppingCts: 'CancellationTokenSource' },
      'Microsoft.Extensions.Hosting.Internal.Host': { _applicationLifetime: 'ApplicationLifetime' },
      'Microsoft.Extensions.Hosting.Internal.ApplicationLifetime': { _stoppingSource: 'CancellationTokenSource' },
      'System.Threading.CancellationTokenSource': { _state: 'int | States' },
    },
  }),
};
