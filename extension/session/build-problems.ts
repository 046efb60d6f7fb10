import * as vscode from 'vscode';
import type { BuildMessage, BuildReport } from '../../adapter/client/protocol';
import { buildFailedNotice } from '../../adapter/errors/extension';
import { projectName } from '../workspace';
import { BuildHistory } from './build-history';
import { withoutDialog, type Sessions } from './sessions';

/** Keeps in the Problems view what the last compilation of each project said. `add` takes a build that is in no session. */
export function showBuildProblems(sessions: Sessions): vscode.Disposable & { add: (report: BuildReport) => void } {
  const problems = vscode.languages.createDiagnosticCollection('sharpstep');
  const history = new BuildHistory();
  const add = (report: BuildReport): void => {
    history.add(report);
    problems.clear();
    problems.set(history.messages.map((message) => [vscode.Uri.file(message.file), [diagnosticOf(message)]]));
  };

  const following = sessions.follow(({ configuration }) => {
    // The files are on another machine.
    if (configuration.pipeTransport) return undefined;
    let failedProject: string | undefined;
    return {
      onEvent({ event, body }) {
        if (event !== 'sharpstep/build') return;
        add(body);
        if (!body.succeeded && body.messages.some(({ severity }) => severity === 'error')) failedProject = body.project;
      },
      onResponse(response) {
        // The editor's dialog would repeat every error, and offer launch.json as the fix.
        if (response.command === 'launch' && failedProject) withoutDialog(response);
      },
      // Not sooner, as the editor brings up the Debug Console when a launch fails.
      onEnd() {
        if (!failedProject) return;
        void vscode.commands.executeCommand('workbench.panel.markers.view.focus');
        void vscode.window.showErrorMessage(buildFailedNotice(projectName(failedProject)));
      },
    };
  });
  return Object.assign(vscode.Disposable.from(problems, following), { add });
}

function diagnosticOf({ line, column, severity, code, text }: BuildMessage): vscode.Diagnostic {
  const start = new vscode.Position(line - 1, column - 1);
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(new vscode.Range(start, start), text, level), { code, source: 'build' });
}
