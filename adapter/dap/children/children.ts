import type { DebuggingConfiguration } from '../../launch/configuration/keys';
import type { Environment } from '../../launch/environment';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import { childNotes } from '../../errors/children';
import type { Connection } from '../feature';
import { ChildSessions } from './child-sessions';
import { FirstChildNote } from './first-child-note';

/** What a session does about the .NET processes that its program starts. */
export interface Children {
  /** Present where they are held at their start: what the program's environment needs for that. */
  readonly variablesFor?: (env: Environment) => Environment;
  /** To be called before the program runs. */
  follow(program: ProcessToDebug): void;
  /** To be called when it has ended. Nothing unless the session should stay, and else resolves when it need not any more. */
  outlive(): Promise<void> | undefined;
  close(): void;
}

/** `given` is the configuration as the client wrote it. */
export function childrenOf(
  connection: Connection,
  given: unknown,
  { autoAttachChildProcesses, noDebug }: DebuggingConfiguration & { noDebug?: boolean },
  isLaunched: boolean,
): Children | undefined {
  if (noDebug) return undefined;
  if (!autoAttachChildProcesses)
    return isLaunched ? new FirstChildNote(connection, childNotes.keyIsOff, isLaunched) : undefined;
  return connection.client.supportsStartDebuggingRequest
    ? new ChildSessions(connection, given, isLaunched)
    : new FirstChildNote(connection, childNotes.clientLacksRequest, isLaunched);
}
