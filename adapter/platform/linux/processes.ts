import type { Processes } from '../processes';
import { comesFromThisUser } from './connections';
import * as procfs from './procfs';
import { stackFloor } from './stacks';

export const processes: Processes = {
  all: procfs.allProcesses,
  lineages: procfs.lineages,
  reusesIds: false,
  find: procfs.findProcess,
  isRunning: procfs.isRunning,
  hasDied: procfs.hasDied,
  nameOf: (pid) => procfs.threadName(pid, pid) ?? '',
  environmentOf: procfs.environmentOf,
  executableImageOf: procfs.executableImageOf,
  askToEnd: (pid) => procfs.signal(pid, 'SIGTERM'),
  kill: (pid) => void process.kill(pid, 'SIGKILL'),
  mainThreadOf: (pid) => pid,
  threadIdsOf: procfs.threadIdsOf,
  processorTimeOf: procfs.processorTimeOf,
  isAsleep: procfs.isAsleep,
  threadName: procfs.threadName,
  stackFloor,
  comesFromThisUser,
  longestArgument: 131_000,
};
