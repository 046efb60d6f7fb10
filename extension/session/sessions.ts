import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { DapEvent, Requests } from '../../adapter/client/protocol';
import { debugType } from '../names';

/** Callbacks for the messages of one debug session. */
export interface Follower {
  /** Before the adapter gets it. */
  onRequest?(request: Dap.Request): void;
  onEvent?(event: DapEvent): void;
  onResponse?(response: Dap.Response): void;
  /** Once, whether the program ended, the launch failed or the adapter died. */
  onEnd?(): void;
}

type Follow = (session: vscode.DebugSession) => Follower | undefined;

/** Lets the parts of the extension listen to what the adapters send. */
export class Sessions implements vscode.Disposable {
  private readonly follows = new Set<Follow>();
  private readonly registration = vscode.debug.registerDebugAdapterTrackerFactory(debugType, {
    createDebugAdapterTracker: (session) => tracker([...this.follows].flatMap((follow) => follow(session) ?? [])),
  });

  follow(follow: Follow): vscode.Disposable {
    this.follows.add(follow);
    return new vscode.Disposable(() => this.follows.delete(follow));
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function tracker(followers: Follower[]): vscode.DebugAdapterTracker {
  const end = (): void => followers.splice(0).forEach((follower) => follower.onEnd?.());
  return {
    onWillReceiveMessage(message: Dap.ProtocolMessage) {
      if (message.type === 'request') for (const follower of followers) follower.onRequest?.(message as Dap.Request);
    },
    onDidSendMessage(message: Dap.ProtocolMessage) {
      for (const follower of followers) {
        if (message.type === 'event') follower.onEvent?.(message as unknown as DapEvent);
        else if (message.type === 'response') follower.onResponse?.(message as Dap.Response);
      }
    },
    onWillStopSession: end,
    onExit: end,
  };
}

export async function request<Name extends keyof Requests>(
  session: vscode.DebugSession,
  name: Name,
  args: Requests[Name]['arguments'],
): Promise<Requests[Name]['body']> {
  return (await session.customRequest(name, args)) as Requests[Name]['body'];
}

/** For a failed launch whose cause is shown elsewhere. The editor reads the response after this. */
export function withoutDialog({ body }: Dap.Response): void {
  const error = (body as Dap.ErrorResponse['body'] | undefined)?.error;
  if (error) error.showUser = false;
}
