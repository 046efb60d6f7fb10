import type { CallbackQueue } from '../cordebug/callbacks';
import { connect } from '../cordebug/connect';
import { CorController } from '../cordebug/controller';
import { HResult, isRefusal } from '../errors/runtime';
import { platform } from '../platform';
import type { RuntimeEndpoint } from '../platform/runtimes';
import type { LiveControl, ProcessHost } from './process-host';

/** Connects to a process of this machine. Its runtime then reports each thread and module to `callbacks`. */
export function liveProcess(endpoint: RuntimeEndpoint, callbacks: CallbackQueue): ProcessHost & { live: LiveControl } {
  const { pid } = endpoint;
  const { processes, aids } = platform;
  const { process, readMemory, runtimeBase } = connect(endpoint, callbacks);
  const lockProbe = aids.lockProbe?.(pid, readMemory, runtimeBase, process.profile);
  const mendLookups = (): boolean => {
    const holder = lockProbe?.holderAddress;
    return holder !== undefined && aids.lookupPatch?.(pid, runtimeBase, holder) === true;
  };
  return {
    pid,
    mainThreadId: processes.mainThreadOf(pid),
    process,
    readMemory,
    runtimeBase,
    threads: () => process.threads(),
    modules: () => process.modules(),
    processName: () => processes.nameOf(pid),
    environment: () => processes.environmentOf(pid),
    openIcu: (runtimeFolder) => aids.icu?.(runtimeFolder, pid),
    openNls: () => aids.nls?.(pid),
    isEndToBlame: (error) => isRefusal(error, HResult.processTerminated) || processes.hasDied(pid),
    live: {
      controller: new CorController(process, pid),
      lockProbe,
      prepareForSteps: () => void process.profile.confirms('lockedLookups', mendLookups),
      systemThreadIds: () => processes.threadIdsOf(pid),
      processorTime: (threadId) => processes.processorTimeOf(pid, threadId),
      isAsleep: (threadId) => processes.isAsleep(pid, threadId),
      isFinalizerThread: (threadId) => processes.threadName(pid, threadId) === '.NET Finalizer',
      stackFloor: (address) => processes.stackFloor(pid, address),
      isStuckInFault: () => aids.signals?.isStuckInFault(pid) ?? false,
      abort: (attempt) => aids.signals?.abort(pid, attempt),
    },
  };
}
