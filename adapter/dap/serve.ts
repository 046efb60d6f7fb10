import type { EngineThread } from '../engine/messages/requests';
import { readMessages } from './input';
import { assignment } from './requests/assignment';
import { breakpoints } from './requests/breakpoints';
import { completions } from './requests/completions';
import { disassembly } from './requests/disassembly';
import { dumps } from './requests/dumps';
import { exceptions } from './requests/exceptions';
import { lifecycle } from './requests/lifecycle';
import { modules } from './requests/modules';
import { stacks } from './requests/stacks';
import { stepping } from './requests/stepping';
import { tests } from './requests/tests';
import { variables } from './requests/variables';
import { Session } from './session';

/** Serves one client on stdin and stdout, until it disconnects or goes away. */
export function serveDap(engine: EngineThread): void {
  const session = new Session(engine, [
    lifecycle,
    breakpoints,
    exceptions,
    stepping,
    stacks,
    disassembly,
    modules,
    variables,
    assignment,
    completions,
    tests,
    dumps,
  ]);
  const close = (): void => session.close();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, close);
  process.stdin.on('end', close).on('error', close);
  readMessages(process.stdin, session);
}
