import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type * as vscode from 'vscode';
import type { Sessions } from './sessions';

/**
 * The editor writes "Unknown Source 0" beside any frame without a file, unless it is a label. The adapter does not call
 * folded frames labels, as they have variables; this editor still lets the user select them.
 */
export function labelExternalCode(sessions: Sessions): vscode.Disposable {
  return sessions.follow(() => ({
    // The editor reads the response after this.
    onResponse(response) {
      if (response.command !== 'stackTrace' || !response.success) return;
      for (const frame of (response as Dap.StackTraceResponse).body.stackFrames) {
        if (frame.name.startsWith('[External Code]')) frame.presentationHint = 'label';
      }
    },
  }));
}
