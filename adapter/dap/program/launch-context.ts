import type { DebugProtocol } from '@vscode/debugprotocol';
import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileUnusable } from '../../errors/configuration';
import { noTerminalWarning, outputLogWarning } from '../../errors/launch';
import type { LaunchConfiguration } from '../../launch/configuration/keys';
import type { LaunchContext, OpenTerminal } from '../../launch/launch-context';
import type { Launchers } from '../../launch/launcher/launchers';
import type { Connection } from '../feature';
import { logSkippedBuild, startBuildLog } from './build-log';
import { quiet } from './console-lines';
import { LogEchoes } from './log-echoes';

export function say(connection: Connection, line: string): void {
  connection.send('output', { category: 'console', output: `${line}\n` });
}

/** For a program whose own output the client shows too. */
export function showLogsOnce(connection: Connection): void {
  connection.program.logEchoes = new LogEchoes((output) => connection.send('output', { category: 'console', output }));
}

/** Connects a launch to the client's console and terminal. */
export function launchContext(
  connection: Connection,
  configuration: LaunchConfiguration,
  launchers: Launchers,
): LaunchContext {
  const openTerminal = terminalFor(connection, configuration);
  const log = openOutputLog(configuration);
  if (openTerminal && log) say(connection, outputLogWarning);
  if (!openTerminal && configuration.logging.programOutput && !configuration.noDebug) showLogsOnce(connection);
  return {
    launchers,
    openTerminal,
    say: (line, tone) => say(connection, tone === 'quiet' ? quiet(connection, line) : line),
    startBuild: (project) => startBuildLog(connection, project, configuration.logging.buildOutput),
    skipBuild: (project, assemblies) => logSkippedBuild(connection, project, assemblies),
    sayOfTest: (line) =>
      connection.send('output', { category: 'console', output: `${line}\n`, data: { isTestResult: true } }),
    testEvent: (name, body) => connection.send(name, body),
    programOutput(category, output) {
      log?.(output);
      connection.program.logEchoes?.notePrinted(output);
      if (configuration.logging.programOutput) connection.send('output', { category, output });
      const { backlog } = connection;
      if (backlog) launchers.holdOutputUntil(backlog);
    },
  };
}

function terminalFor(connection: Connection, configuration: LaunchConfiguration): OpenTerminal | undefined {
  const chosen = configuration.console ?? (configuration.externalConsole ? 'externalTerminal' : 'internalConsole');
  // The results of tests are read from their output.
  if (chosen === 'internalConsole' || configuration.test) return undefined;
  if (!connection.client.supportsRunInTerminalRequest) {
    say(connection, noTerminalWarning);
    return undefined;
  }
  const kind = chosen === 'externalTerminal' ? 'external' : 'integrated';
  return ({ argv, cwd, title }) =>
    connection.request('runInTerminal', {
      kind,
      title,
      cwd,
      args: argv,
    } satisfies DebugProtocol.RunInTerminalRequestArguments);
}

function openOutputLog({ targetOutputLogPath, cwd }: LaunchConfiguration): ((text: string) => void) | undefined {
  if (!targetOutputLogPath) return undefined;
  const file = path.resolve(cwd ?? '', targetOutputLogPath);
  let descriptor: number | undefined;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    descriptor = openSync(file, 'w');
  } catch (error) {
    throw fileUnusable('targetOutputLogPath', file, error as Error);
  }
  return (text) => {
    try {
      if (descriptor !== undefined) writeFileSync(descriptor, text);
    } catch {
      // A full disk ends the copy, not the session.
      descriptor = undefined;
    }
  };
}
