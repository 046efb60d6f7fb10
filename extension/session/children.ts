import * as vscode from 'vscode';
import { debugType } from '../names';
import { type Sessions, withoutDialog } from './sessions';

/** Looks after the sessions that an adapter has asked for, each of which debugs a child process. */
export function tieChildSessions(sessions: Sessions): vscode.Disposable {
  const children = new Set<vscode.DebugSession>();
  return vscode.Disposable.from(
    sessions.follow((session) => {
      if (session.parentSession?.type !== debugType) return undefined;
      children.add(session);
      return {
        // The child may have ended meanwhile. The parent's console tells of the failure.
        onResponse: (response) => void (response.command === 'attach' && withoutDialog(response)),
        onEnd: () => children.delete(session),
      };
    }),
    // The Call Stack view shows a session only under its parent, so a stop in one that is left could not be seen.
    vscode.debug.onDidTerminateDebugSession(({ id }) => {
      for (const child of children) if (child.parentSession?.id === id) void vscode.debug.stopDebugging(child);
    }),
  );
}
