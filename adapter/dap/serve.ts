import type { EngineThread } from '../engine/messages/requests';
import { readMessages } from './input';
import { assignment } from './requests/assignment';
import { breakpoints } from './requests/breakpoints';
import { completions } from './requests/completions';
import { disassembly } from './requests/disassembly';
import { dumps } from './requests/dumps';
import { exceptions } from './requests/exceptions';
import { hotReload } from './requests/hot-reload';
import { lifecycle } from './requests/lifecycle';
import { heap } from './requests/heap';
import { modules } from './requests/modules';
import { recording } from './requests/recording';
import { stacks } from './requests/stacks';
import { stepping } from './requests/stepping';
import { tests } from './requests/tests';
import { variables } from './requests/variables';
import { Session } from './session';

/** Serves a client on stdin and stdout, and those that join it, until the last has disconnected or gone away. */
export function serveDap(engine: EngineThread): void {
  const session = new Session(engine, lifecycle, [
    breakpoints,
    exceptions,
    stepping,
    stacks,
    heap,
    disassembly,
    modules,
    variables,
    assignment,
    completions,
    tests,
    recording,
    dumps,
    hotReload,
  ]);
  const leave = (): void => session.leave(session.first);
  let signals = 0;
  // An editor that has disconnected ends its adapter with a signal, which is not meant for the other clients.
  const onSignal = (): void => void ((session.has(session.first) || ++signals > 1) && session.close());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, onSignal);
  process.stdin.on('end', leave).on('error', leave);
  readMessages(process.stdin, session.first, leave);
}
