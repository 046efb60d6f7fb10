import * as vscode from 'vscode';
import { launchKeys } from '../../adapter/launch/configuration/keys';
import { projectOf } from '../../adapter/launch/projects/find-project';
import { lensCommands, type LensTarget } from '../../adapter/lsp/protocol';
import type { AdapterCommands } from '../adapter-commands';
import type { LanguageServer } from '../language-server';
import { debugType, settings } from '../names';
import { browserKeys } from '../session/browser';
import { chooseEntry } from './choose';
import { attachEntry, generateEntries, programEntry, testsEntry } from './entries';
import { pickProcess } from './process-picker';

type Folder = vscode.WorkspaceFolder | undefined;

const pickerVariable = /^\$\{command:pick(Remote)?Process\}$/;

/** Every way in which a session starts: F5, launch.json, lenses and commands. */
export function registerConfigurations(server: LanguageServer, commands: AdapterCommands): vscode.Disposable {
  const { debug, DebugConfigurationProviderTriggerKind: triggers } = vscode;
  const generator = { provideDebugConfigurations: generateEntries };
  const start = (noDebug: boolean) => async (target?: LensTarget) => {
    const file = target ? vscode.Uri.parse(target.uri) : vscode.window.activeTextEditor?.document.uri;
    const folder = file && vscode.workspace.getWorkspaceFolder(file);
    const entry = target ? entryOfLens(target) : await chooseEntry(folder, server);
    return entry !== undefined && debug.startDebugging(folder, entry, { noDebug });
  };
  return vscode.Disposable.from(
    debug.registerDebugConfigurationProvider(debugType, { ...generator, ...resolver(server, commands) }),
    debug.registerDebugConfigurationProvider(debugType, generator, triggers.Dynamic),
    vscode.commands.registerCommand(lensCommands.run, start(true)),
    vscode.commands.registerCommand(lensCommands.debug, start(false)),
    vscode.commands.registerCommand('sharpstep.attach', () =>
      debug.startDebugging(vscode.workspace.workspaceFolders?.[0], attachEntry),
    ),
  );
}

function entryOfLens({ uri, test }: LensTarget): vscode.DebugConfiguration {
  const file = vscode.Uri.parse(uri).fsPath;
  const project = projectOf(file) ?? file;
  return test ? testsEntry(project, test) : programEntry(project);
}

function resolver(server: LanguageServer, commands: AdapterCommands): vscode.DebugConfigurationProvider {
  return {
    async resolveDebugConfiguration(folder, given) {
      const entry = given.request ? given : await chooseEntry(folder, server);
      if (!entry) return undefined;
      const resolved = { ...defaultsFor(entry, folder), ...given, ...entry };
      // As a variable, the picker would run before those in `pipeTransport` have their values.
      if (pickerVariable.test(String(resolved.processId))) delete resolved.processId;
      // The terminal would be on this machine, and the program on the other.
      if (resolved.pipeTransport && resolved.request === 'launch') resolved.console = 'internalConsole';
      return resolved;
    },

    async resolveDebugConfigurationWithSubstitutedVariables(folder, configuration) {
      if (configuration.request === 'launch') return { ...configuration, ...browserKeys(configuration, folder) };
      if (configuration.processId || configuration.processName || configuration.dumpPath) return configuration;
      const processId = await pickProcess(commands.adapterFor(configuration, folder));
      return processId === undefined ? undefined : { ...configuration, processId };
    },
  };
}

function defaultsFor({ request }: vscode.DebugConfiguration, folder: Folder): Record<string, unknown> {
  const defaults = Object.entries(settings(folder).get<Record<string, unknown>>('defaults', {}));
  return Object.fromEntries(defaults.filter(([name]) => request === 'launch' || !(name in launchKeys)));
}
