import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import { isSamePath } from '../../adapter/client/files';
import { buildFailedNotice } from '../../adapter/errors/extension';
import { projectName } from '../workspace';
import { parseBuildMessage, type BuildMessage } from './build-messages';
import type { Sessions } from './sessions';

/** Keeps in the Problems view what the last build of each project said. */
export function showBuildProblems(sessions: Sessions): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('sharpstep');
  const lastBuilds = new Map<string, BuildMessage[]>();

  const publish = (project: string, messages: BuildMessage[]): void => {
    lastBuilds.set(project, messages);
    // MSBuild prints each message twice, and two projects may build the same library.
    const distinct = new Map([...lastBuilds.values()].flat().map((message) => [JSON.stringify(message), message]));
    problems.clear();
    problems.set([...distinct.values()].map((message) => [vscode.Uri.file(message.file), [diagnosticOf(message)]]));
  };

  const following = sessions.follow(({ configuration: { project, pipeTransport } }) => {
    if (typeof project !== 'string' || pipeTransport) return undefined;
    let messages: BuildMessage[] | undefined = [];
    let hasFailed = false;
    const read = (text: string): void =>
      void messages?.push(...text.split('\n').flatMap((line) => parseBuildMessage(line, project) ?? []));
    return {
      onEvent({ event, body }) {
        if (event === 'output' && body.category === 'console') read(body.output);
      },
      onResponse(response) {
        const { command, success, message } = response;
        if (command !== 'launch' || !messages) return;
        // A project that MSBuild cannot read is never built, so its errors are only in the failed launch's response.
        if (!success && messages.length === 0) read(message ?? '');
        publish(project, messages);
        hasFailed = !success && messages.some(({ severity }) => severity === 'error');
        if (hasFailed) withoutDialog(response);
        messages = undefined;
      },
      // Not sooner, as the editor brings up the Debug Console when a launch fails.
      onEnd() {
        if (!hasFailed) return;
        void vscode.commands.executeCommand('workbench.panel.markers.view.focus');
        void vscode.window.showErrorMessage(buildFailedNotice(projectName(project)));
      },
    };
  });

  // An error that has been fixed in a library must not wait for a build of the project that reported it.
  const saving = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
    if (!problems.has(uri)) return;
    for (const [project, messages] of lastBuilds) {
      publish(
        project,
        messages.filter(({ file }) => !isSamePath(file, uri.fsPath)),
      );
    }
  });
  return vscode.Disposable.from(problems, following, saving);
}

/** The editor's dialog would repeat every error, and offer launch.json as the fix. It reads the response after this. */
function withoutDialog({ body }: Dap.Response): void {
  const error = (body as Dap.ErrorResponse['body'] | undefined)?.error;
  if (error) error.showUser = false;
}

function diagnosticOf({ line, column, severity, code, text }: BuildMessage): vscode.Diagnostic {
  const start = new vscode.Position(line - 1, column - 1);
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(new vscode.Range(start, start), text, level), { code, source: 'build' });
}
