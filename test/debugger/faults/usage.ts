import fs from 'node:fs';
import { platform } from '../../../adapter/platform';
import { addon } from '../../../adapter/platform/addon';
import { Access, withProcess } from '../../../adapter/platform/windows/win32';
import { isOn } from '../../support';

function onWindows(pid: number) {
  const call = (name: string, ...args: (number | NodeJS.TypedArray)[]) =>
    withProcess(pid, Access.read, (process) =>
      addon().callFunction(addon().findExport(addon().openLibrary('kernel32.dll'), name), process, ...args),
    );
  const [handles, counters] = [new Uint32Array(1), new BigUint64Array(9)];
  call('GetProcessHandleCount', handles);
  call('K32GetProcessMemoryInfo', counters, counters.byteLength);
  const workingSet = Number(counters[2]);
  return { megabytes: Math.round(workingSet / 2 ** 20), files: handles[0] };
}

function onLinux(pid: number) {
  const kilobytes = Number(/^RssAnon:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  return { megabytes: Math.round(kilobytes / 1024), files: fs.readdirSync(`/proc/${pid}/fd`).length };
}

/** What a process has of the system's. */
export const usageOf = (pid = 0) => ({
  ...(isOn('win32') ? onWindows : onLinux)(pid),
  threads: platform.processes.threadIdsOf(pid).length,
});
