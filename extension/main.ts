import * as vscode from 'vscode';
import { AdapterCommands } from './adapter-commands';
import { registerConversion } from './configurations/convert-command';
import { registerConfigurations } from './configurations/provider';
import { registerDumpCommands } from './dumps';
import { LanguageServer } from './language-server';
import { registerMcpServer } from './mcp-server';
import { debugType, settings } from './names';
import { openBrowsers } from './session/browser';
import { showBuildProblems } from './session/build-problems';
import { tieChildSessions } from './session/children';
import { labelExternalCode } from './session/external-code';
import { askForFormats } from './session/formats';
import { registerHotReload } from './session/hot-reload';
import { Sessions } from './session/sessions';
import { TestExplorer } from './testing/test-explorer';
import { HeapView } from './views/heap-view';
import { ModulesView } from './views/modules-view';
import { TasksView } from './views/tasks-view';

/** What the views show, which the editor's API gives no way to read back. */
export interface Views {
  heap: HeapView;
  modules: ModulesView;
  tasks: TasksView;
  tests: vscode.TestController | undefined;
}

/** The manifest keeps the editor from calling this in a workspace that is not trusted. */
export function activate(context: vscode.ExtensionContext): Views {
  const own = <T extends vscode.Disposable>(part: T): T => {
    context.subscriptions.push(part);
    return part;
  };
  const commands = new AdapterCommands(context.asAbsolutePath('dist/sharpstep.js'));
  const server = own(new LanguageServer(commands));
  const sessions = own(new Sessions());

  own(vscode.debug.registerDebugAdapterDescriptorFactory(debugType, commands));
  own(registerConfigurations(server, commands));
  own(registerConversion());
  own(registerDumpCommands());
  own(registerMcpServer(commands));
  const problems = own(showBuildProblems(sessions));
  own(registerHotReload(sessions));
  own(tieChildSessions(sessions));
  own(openBrowsers(sessions));
  own(labelExternalCode(sessions));
  own(askForFormats(sessions));
  return {
    heap: own(new HeapView(sessions)),
    modules: own(new ModulesView(sessions)),
    tasks: own(new TasksView(sessions)),
    tests: settings().get('testExplorer')
      ? own(new TestExplorer(server, commands, sessions, problems.add)).controller
      : undefined,
  };
}
