import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { alreadyJoined } from '../../errors/sharing';
import type { Conversation } from '../conversation';
import type { Feature } from '../feature';
import type { Session } from '../session';

/** The body of the answers to `attach` and `disconnect`, where other clients have the program too. */
export interface OtherClients {
  otherClients?: string[];
}

/** For a client that has come over the socket. It hears of the program once it has attached and set its breakpoints. */
export function joining(session: Session, client: Conversation): Feature {
  const awaited = new Set(['attach', 'configurationDone']);
  const note = async (command: string): Promise<void> => {
    if (awaited.delete(command) && awaited.size === 0) await session.admit(client);
  };
  const refuse = (): never => {
    throw alreadyJoined();
  };
  return {
    requests: {
      launch: refuse,
      async attach(): Promise<OtherClients> {
        if (!awaited.has('attach')) refuse();
        await note('attach');
        return { otherClients: session.namesBesides(client) };
      },
      configurationDone: () => note('configurationDone'),
    },
  };
}

/** `disconnect` ends the session only for the last client, or for one that asks for the program's end. */
export function leaving(session: Session, client: Conversation, lifecycle: Feature): Feature {
  return {
    requests: {
      disconnect(args: Dap.DisconnectArguments, request) {
        if (!session.goesOnWithout(client, args.terminateDebuggee)) {
          return lifecycle.requests.disconnect?.(args as never, request);
        }
        const otherClients = session.namesBesides(client);
        client.sendToClient('terminated');
        request.afterResponse(() => session.leave(client));
        return { otherClients } satisfies OtherClients;
      },
    },
  };
}
