import * as vscode from 'vscode';
import type { ChangeDiagnostic, ChangesReport } from '../../adapter/client/protocol';
import { changeNotices } from '../../adapter/errors/extension';
import { debugType } from '../names';
import { request, type Sessions } from './sessions';

const noticeMs = 4000;

/** With `pipeTransport` the files that count are on another machine. */
function takesEdits(session: vscode.DebugSession | undefined): session is vscode.DebugSession {
  const { project, noDebug, hotReload, pipeTransport } =
    session?.configuration ?? ({} as Partial<vscode.DebugConfiguration>);
  return session?.type === debugType && !!project && !noDebug && hotReload !== 'off' && !pipeTransport;
}

function diagnosticOf({
  severity,
  code,
  message,
  line = 1,
  column = 1,
  endLine = line,
  endColumn = column,
}: ChangeDiagnostic): vscode.Diagnostic {
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const range = new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
  return Object.assign(new vscode.Diagnostic(range, message, level), { code, source: 'Hot Reload' });
}

async function tell({ status, diagnostics }: ChangesReport, session: vscode.DebugSession): Promise<void> {
  if (status === 'unchanged') return;
  if (status === 'applied') return void vscode.window.setStatusBarMessage(changeNotices.applied, noticeMs);
  const choices =
    status === 'restartNeeded' ? [changeNotices.restart, changeNotices.showProblems] : [changeNotices.showProblems];
  const choice = await vscode.window.showWarningMessage(
    changeNotices[status](diagnostics[0]?.message ?? ''),
    ...choices,
  );
  if (choice === changeNotices.showProblems) await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  if (choice === changeNotices.restart)
    await vscode.commands.executeCommand('workbench.action.debug.restart', undefined, { sessionId: session.id });
}

/** The button that applies edits, and what comes of them in Problems. */
export function registerHotReload(sessions: Sessions): vscode.Disposable {
  /** Each with whether its compiler has been asked to start. */
  const live = new Map<vscode.DebugSession, boolean>();
  const showButton = (): unknown =>
    vscode.commands.executeCommand('setContext', 'sharpstep.takesEdits', takesEdits(vscode.debug.activeDebugSession));

  return vscode.Disposable.from(
    vscode.debug.onDidChangeActiveDebugSession(showButton),
    sessions.follow((session) => {
      if (!takesEdits(session)) return undefined;
      const problems = vscode.languages.createDiagnosticCollection('sharpstep.hotReload');
      return {
        onEvent({ event, body }) {
          if (event === 'process') live.set(session, false);
          if (event !== 'sharpstep/changes') return;
          problems.clear();
          problems.set(
            body.diagnostics.flatMap((each) =>
              each.file ? [[vscode.Uri.file(each.file), [diagnosticOf(each)]] as const] : [],
            ),
          );
          void tell(body, session);
        },
        onEnd() {
          live.delete(session);
          problems.dispose();
        },
      };
    }),
    // The compiler takes seconds to start, which the user spends typing.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!/\.(cs|cshtml|razor)$/i.test(document.fileName) || document.uri.scheme !== 'file') return;
      for (const [session, isPrepared] of live) {
        if (!isPrepared) request(session, 'sharpstep/prepareChanges', {}).catch(() => undefined);
        live.set(session, true);
      }
    }),
    vscode.commands.registerCommand('sharpstep.applyChanges', async () => {
      await vscode.workspace.saveAll(false);
      // Several programs may share the edited library.
      const reports = await Promise.all(
        [...live.keys()].map((session) => request(session, 'sharpstep/applyChanges', {})),
      );
      if (reports.every(({ status }) => status === 'unchanged'))
        vscode.window.setStatusBarMessage(changeNotices.unchanged, noticeMs);
    }),
  );
}
