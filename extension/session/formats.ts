import type * as vscode from 'vscode';
import type { FrameFormat, ValueFormat } from '../../adapter/client/protocol';
import type { Sessions } from './sessions';

/** With its parameters and type arguments, a frame's name pushes its file and line out of the side bar. */
export const frameFormat: FrameFormat = { parameters: false, typeArguments: false };

/** The editor writes `name = value`. */
export const valueFormat: ValueFormat = { braces: true };

const namingRequests = new Set(['variables', 'setVariable', 'setExpression']);

/** The editor has no setting for DAP's `format`, so its requests are given one on their way. */
export function askForFormats(sessions: Sessions): vscode.Disposable {
  return sessions.follow(() => ({
    onRequest(request) {
      const args = request.arguments as { format?: object; context?: string } | undefined;
      if (!args) return;
      const isNamed = namingRequests.has(request.command) || args.context === 'watch';
      if (request.command === 'stackTrace') args.format ??= frameFormat;
      else if (isNamed) args.format = { ...valueFormat, ...args.format };
    },
  }));
}
