import type { Debuggee as ProcessToDebug } from '../cordebug/linux/handshake';
import { assignmentApi } from './assignment/api';
import { assumptionsApi } from './assumptions';
import { breakpointsApi } from './breakpoints/api';
import type { Debuggee } from './debuggee';
import { disassemblyApi } from './disassembly/api';
import { exceptionsApi } from './exceptions/api';
import { expressionsApi } from './expressions/api';
import { inspectionApi } from './inspection/api';
import { modulesApi } from './modules/api';
import type { EngineSettings } from './settings';
import { stacksApi } from './stacks/api';
import { steppingApi } from './stepping/api';

interface LifecycleApi {
  /** Answers once every call before it has. */
  ping(): void;
  connect(args: ProcessToDebug & { attached: boolean; settings: EngineSettings }): void;
  /** False where a stuck call is in the way. */
  detach(): Promise<boolean> | boolean;
}

/** The façade under the DAP requests. Each method takes one argument; it and the result cross between threads. */
export type Engine = LifecycleApi &
  ReturnType<typeof assumptionsApi> &
  ReturnType<typeof breakpointsApi> &
  ReturnType<typeof steppingApi> &
  ReturnType<typeof stacksApi> &
  ReturnType<typeof disassemblyApi> &
  ReturnType<typeof modulesApi> &
  ReturnType<typeof exceptionsApi> &
  ReturnType<typeof inspectionApi> &
  ReturnType<typeof expressionsApi> &
  ReturnType<typeof assignmentApi>;

export function createEngine(debuggee: Debuggee): Engine {
  return {
    ping: () => undefined,
    connect: (args) => debuggee.connect(args, args.settings),
    detach: () => debuggee.runIfStarted?.control.detach() ?? true,
    ...assumptionsApi(debuggee),
    ...breakpointsApi(debuggee),
    ...steppingApi(debuggee),
    ...stacksApi(debuggee),
    ...disassemblyApi(debuggee),
    ...modulesApi(debuggee),
    ...exceptionsApi(debuggee),
    ...inspectionApi(debuggee),
    ...expressionsApi(debuggee),
    ...assignmentApi(debuggee),
  };
}
