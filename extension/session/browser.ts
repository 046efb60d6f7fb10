import { spawn } from 'node:child_process';
import * as vscode from 'vscode';
import { browserWarning } from '../../adapter/errors/extension';
import { Lines } from '../../adapter/launch/lines';
import { listeningPattern } from '../../adapter/launch/listening';
import { browserArguments, pageAfter, planBrowser, type BrowserPlan } from './browser-plan';
import type { Sessions } from './sessions';

type Folder = vscode.WorkspaceFolder | undefined;

function planFor(configuration: vscode.DebugConfiguration, folder: Folder): BrowserPlan | undefined {
  if (configuration.request !== 'launch' || configuration.serverReadyAction) return undefined;
  return planBrowser(configuration, folder?.uri.fsPath ?? '');
}

/** An extension cannot read a terminal, so for a program in one, the editor is asked to watch. */
export function browserKeys(configuration: vscode.DebugConfiguration, folder: Folder): object {
  const plan = planFor(configuration, folder);
  if (!plan?.isInTerminal) return {};
  const page = URL.canParse(plan.page)
    ? { pattern: listeningPattern.replace('(', '(?:'), uriFormat: plan.page }
    : { pattern: listeningPattern, uriFormat: `%s/${plan.page.replace(/^\//, '')}` };
  return { serverReadyAction: { action: 'openExternally', ...page } };
}

/** Opens a web program's page, once, when it says that it is listening. */
export function openBrowsers(sessions: Sessions): vscode.Disposable {
  return sessions.follow(({ configuration, workspaceFolder }) => {
    const plan = planFor(configuration, workspaceFolder);
    if (!plan) return undefined;
    let url: string | undefined;
    const lines = new Lines((line) => {
      if (url) return;
      url = pageAfter(line, plan);
      if (url) open(url, plan);
    });
    return {
      onEvent({ event, body }) {
        if (!url && event === 'output' && body.category !== 'console') lines.add(body.output);
      },
    };
  });
}

function open(url: string, { command }: BrowserPlan): void {
  if (!command) return void vscode.env.openExternal(vscode.Uri.parse(url));
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  spawn(command.file, browserArguments(command.args, url), { env, detached: true, stdio: 'ignore' })
    .on('error', ({ message }) => void vscode.window.showWarningMessage(browserWarning(command.file, message)))
    .unref();
}
