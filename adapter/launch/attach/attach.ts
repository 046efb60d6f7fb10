import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { hasRuntime } from '../../cordebug/linux/find-runtime';
import {
  executableImageOf,
  isRunning,
  runtimeFilesOf,
  signal,
  type SystemProcess,
} from '../../cordebug/linux/processes';
import * as errors from '../../errors/attach';
import type { Failure } from '../../errors/failure';
import { nativeAot } from '../../errors/launch';
import type { AttachConfiguration } from '../configuration/keys';
import type { Debuggee } from '../debuggee';
import { debuggerTurnedOffBy } from '../environment';
import type { Launcher } from '../launcher/launcher';
import type { Launchers } from '../launcher/launchers';
import { programKind, type ProgramKind } from '../program-kind';
import { runtimeOrEnding } from '../start-process';
import { debuggerPortOf, type DebuggerPort } from './debugger-port';
import { chooseProcess, nameOf } from './process-list';
import { resumeRuntime } from './resume-runtime';

/** A runtime that has just started, or just lost its debugger, needs a moment to make its pipes. */
const settlingMs = 2000;
const pollMs = 50;

/** Finds the process that a configuration names, and refuses it if no debugger could connect. */
export async function attach(configuration: AttachConfiguration, launchers: Launchers): Promise<Debuggee> {
  const target = chooseProcess(configuration);
  const { state, temporaryFolder } = await usablePort(target, launchers.signal);
  const files = runtimeFilesOf(target);
  const gate =
    state === 'suspended' ? await holdAtStart(target, path.join(temporaryFolder, files.socket), launchers) : undefined;

  const ended = endOf(target);
  return {
    name: nameOf(target),
    pid: target.pid,
    temporaryFolder,
    attached: !gate,
    ended,
    go: () => gate?.go(),
    flush: () => Promise.resolve(),
    release: () => Promise.resolve(),
    askToEnd() {
      if (isRunning(target)) signal(target.pid, 'SIGTERM');
    },
    async kill() {
      if (isRunning(target)) process.kill(target.pid, 'SIGKILL');
      await ended;
      for (const file of Object.values(files)) rmSync(path.join(temporaryFolder, file), { force: true });
    },
  };
}

async function usablePort(target: SystemProcess, closing: AbortSignal): Promise<DebuggerPort> {
  const { kind } = programKind(executableImageOf(target.pid) ?? Buffer.alloc(0));
  for (const deadline = Date.now() + settlingMs; ; await delay(pollMs, undefined, { signal: closing })) {
    if (!isRunning(target)) throw errors.noSuchProcess(target.pid);
    const port = debuggerPortOf(target);
    const turnedOff = debuggerTurnedOffBy(port.env) !== undefined;
    if (port.state === 'open' || (port.state === 'suspended' && !turnedOff)) return port;
    const mayChange = port.state === 'taken' || (port.state === 'absent' && kind === 'host' && !turnedOff);
    if (!mayChange || Date.now() > deadline) throw refusal(target, port, kind);
  }
}

function refusal(target: SystemProcess, port: DebuggerPort, kind: ProgramKind['kind']): Failure {
  const [pid, name] = [target.pid, nameOf(target)];
  if (port.state === 'forbidden') return errors.attachNotPermitted(pid, name);
  if (port.state === 'taken') return errors.alreadyDebugged(pid, name);
  if (kind === 'nativeAot') return nativeAot(name);
  if (kind !== 'host' && !hasRuntime(pid)) return errors.processNotDotnet(pid, name);
  const variable = debuggerTurnedOffBy(port.env);
  if (variable) return errors.processDiagnosticsOff(pid, name, variable);
  return errors.debuggerPipesMissing(pid, name, port.temporaryFolder);
}

/** A suspended runtime has yet to look for a debugger, so it is met at the same gate as one that is launched. */
async function holdAtStart(target: SystemProcess, socketPath: string, launchers: Launchers): Promise<Launcher> {
  const gate = launchers.spawn();
  await gate.hold(target.pid);
  await launchers.unlessClosing(resumeRuntime(target.pid, socketPath));
  await runtimeOrEnding(gate, nameOf(target));
  return gate;
}

/** Only a parent is told of a process's end. */
async function endOf(target: SystemProcess): Promise<undefined> {
  while (isRunning(target)) await delay(pollMs);
}
