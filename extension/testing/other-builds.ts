import * as vscode from 'vscode';
import type { Sessions } from '../session/sessions';

const buildCommand = /\b(msbuild|dotnet(\.exe)?"?\s+(build|test|run|watch|publish|pack|clean|restore))\b/i;

/** Tells when something else in the editor may build a project, or run what it has built: a session, a task or a command. */
export function watchOtherBuilds(sessions: Sessions, onChange: (isBusy: boolean) => void): vscode.Disposable {
  const running = new Set<unknown>();
  const begin = (what: unknown): void => onChange(running.add(what).size > 0);
  const end = (what: unknown): void => void (running.delete(what) && onChange(running.size > 0));
  const beginTask = (execution: vscode.TaskExecution): void => {
    const { task } = execution;
    const command = Object.values(task.execution ?? {})
      .flat()
      .join(' ');
    const isOfGroup = task.group?.id === vscode.TaskGroup.Build.id && !task.isBackground;
    if (isOfGroup || buildCommand.test(command)) begin(execution);
  };
  vscode.tasks.taskExecutions.forEach(beginTask);
  return vscode.Disposable.from(
    sessions.follow((session) => {
      if (session.configuration.request !== 'launch') return undefined;
      begin(session);
      return { onEnd: () => end(session) };
    }),
    vscode.tasks.onDidStartTask(({ execution }) => beginTask(execution)),
    vscode.tasks.onDidEndTask(({ execution }) => end(execution)),
    vscode.window.onDidStartTerminalShellExecution(({ execution, terminal }) => {
      if (buildCommand.test(execution.commandLine.value)) begin(terminal);
    }),
    vscode.window.onDidEndTerminalShellExecution(({ terminal }) => end(terminal)),
    vscode.window.onDidCloseTerminal(end),
  );
}
