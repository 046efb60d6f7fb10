import { setTimeout as delay } from 'node:timers/promises';
import * as errors from '../../errors/attach';
import type { Failure } from '../../errors/failure';
import { nativeAot } from '../../errors/launch';
import { platform } from '../../platform';
import type { SystemProcess } from '../../platform/processes';
import type { DebuggerPort } from '../../platform/runtimes';
import type { AttachConfiguration } from '../configuration/keys';
import { debuggerTurnedOffBy } from '../environment';
import type { Launcher } from '../launcher/launcher';
import type { Launchers } from '../launcher/launchers';
import type { ProcessToDebug } from '../process-to-debug';
import { programKind, type ProgramKind } from '../program-kind';
import { runtimeOrEnding } from '../start-process';
import { resumeRuntime } from './diagnostics';
import { chooseProcess, nameOf } from './process-list';

const { processes, runtimes } = platform;

/** A runtime that has just started, or just lost its debugger, needs a moment to make its pipes. */
const settlingMs = 2000;
const pollMs = 50;

/** Finds the process that a configuration names, and refuses it if no debugger could connect. */
export async function attach(configuration: AttachConfiguration, launchers: Launchers): Promise<ProcessToDebug> {
  const target = chooseProcess(configuration);
  const { state, temporaryFolder, diagnosticsAddress } = await usablePort(target, launchers.signal);
  const gate = state === 'awaitingResume' ? await holdAtStart(target, diagnosticsAddress, launchers) : undefined;

  const ended = endOf(target);
  return {
    name: nameOf(target),
    pid: target.pid,
    temporaryFolder,
    attached: !gate,
    ended,
    go: () => gate?.go(),
    flush: () => Promise.resolve(),
    outputGauge: 'none',
    release: () => Promise.resolve(),
    askToEnd() {
      if (processes.isRunning(target)) processes.askToEnd(target.pid);
    },
    async kill() {
      if (processes.isRunning(target)) processes.kill(target.pid);
      await ended;
      runtimes.removeLeftovers(target, temporaryFolder);
    },
  };
}

async function usablePort(target: SystemProcess, closing: AbortSignal): Promise<DebuggerPort> {
  const { kind } = programKind(processes.executableImageOf(target.pid) ?? Buffer.alloc(0));
  for (const deadline = Date.now() + settlingMs; ; await delay(pollMs, undefined, { signal: closing })) {
    if (!processes.isRunning(target)) throw errors.noSuchProcess(target.pid);
    const port = runtimes.debuggerPortOf(target);
    const turnedOff = debuggerTurnedOffBy(port.env) !== undefined;
    if (port.state === 'open' || (port.state === 'awaitingResume' && !turnedOff)) return port;
    const mayChange = port.state === 'taken' || (port.state === 'absent' && kind === 'host' && !turnedOff);
    if (!mayChange || Date.now() > deadline) throw refusal(target, port, kind);
  }
}

function refusal(target: SystemProcess, port: DebuggerPort, kind: ProgramKind['kind']): Failure {
  const [pid, name] = [target.pid, nameOf(target)];
  if (port.state === 'forbidden') return errors.attachNotPermitted(pid, name);
  if (port.nature) return errors.processUnsupported(pid, name, port.nature);
  if (port.state === 'taken') return errors.alreadyDebugged(pid, name);
  if (kind === 'nativeAot') return nativeAot(name);
  if (kind !== 'host' && !runtimes.isLoadedIn(pid)) return errors.processNotDotnet(pid, name);
  const variable = debuggerTurnedOffBy(port.env);
  if (variable) return errors.processDiagnosticsOff(pid, name, variable);
  return errors.debuggerPipesMissing(pid, name, port.temporaryFolder);
}

/** A runtime suspended at start-up has yet to look for a debugger, so it gets the same handshake as a launched one. */
async function holdAtStart(target: SystemProcess, diagnosticsAddress: string, launchers: Launchers): Promise<Launcher> {
  const gate = launchers.spawn();
  await gate.hold(target.pid);
  await launchers.unlessClosing(resumeRuntime(target.pid, diagnosticsAddress));
  await runtimeOrEnding(gate, nameOf(target));
  return gate;
}

/** Only a parent is told of a process's end. */
async function endOf(target: SystemProcess): Promise<undefined> {
  while (processes.isRunning(target)) await delay(pollMs);
}
