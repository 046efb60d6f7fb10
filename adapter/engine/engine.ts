import type { RuntimeEndpoint } from '../platform/runtimes';
import { assumptionsApi } from './api/assumptions';
import { breakpointsApi } from './api/breakpoints';
import { completionsApi } from './api/completions';
import { dataBreakpointsApi } from './api/data-breakpoints';
import { disassemblyApi } from './api/disassembly';
import { dumpsApi } from './api/dumps';
import { exceptionsApi } from './api/exceptions';
import { heapApi } from './api/heap';
import { hotReloadApi } from './api/hot-reload';
import { modulesApi } from './api/modules';
import { recordingApi } from './api/recording';
import { stacksApi } from './api/stacks';
import { steppingApi } from './api/stepping';
import { variablesApi } from './api/variables';
import type { EngineState } from './debuggee/engine-state';
import type { EngineSettings } from './messages/settings';

interface LifecycleApi {
  /** Answers once every request before it has. */
  ping(): void;
  /** Takes away the breakpoints and filters of a client that has left. */
  forgetClient(args: { clientId: number }): void;
  connect(args: RuntimeEndpoint & { settings: EngineSettings }): void;
  /** Answers once the runtime has taken note of its debugger. One that waits at its start-up handshake has not. */
  attached(): Promise<void>;
  /** False where a stuck func-eval is in the way. */
  detach(): Promise<boolean> | boolean;
  /** For after a `detach` that did not succeed. */
  detachWhenFree(): Promise<void> | undefined;
}

/** The façade under the DAP requests. Each method takes one argument; it and the result cross between threads. */
export type Engine = LifecycleApi &
  ReturnType<typeof assumptionsApi> &
  ReturnType<typeof breakpointsApi> &
  ReturnType<typeof dataBreakpointsApi> &
  ReturnType<typeof steppingApi> &
  ReturnType<typeof stacksApi> &
  ReturnType<typeof recordingApi> &
  ReturnType<typeof disassemblyApi> &
  ReturnType<typeof dumpsApi> &
  ReturnType<typeof heapApi> &
  ReturnType<typeof hotReloadApi> &
  ReturnType<typeof modulesApi> &
  ReturnType<typeof exceptionsApi> &
  ReturnType<typeof variablesApi> &
  ReturnType<typeof completionsApi>;

export function createEngine(state: EngineState): Engine {
  const attached = new Promise<void>((resolve) => state.onStart((debuggee) => debuggee.join({ attached: resolve })));
  return {
    ping: () => undefined,
    forgetClient: ({ clientId }) => state.forgetClient(clientId),
    connect: (args) => state.connect(args, args.settings),
    attached: () => attached,
    detach: () => state.liveIfStarted?.control.detach() ?? true,
    detachWhenFree: () => state.liveIfStarted?.control.detachWhenFree(),
    ...assumptionsApi(state),
    ...breakpointsApi(state),
    ...dataBreakpointsApi(state),
    ...steppingApi(state),
    ...stacksApi(state),
    ...recordingApi(state),
    ...disassemblyApi(state),
    ...dumpsApi(state),
    ...heapApi(state),
    ...hotReloadApi(state),
    ...modulesApi(state),
    ...exceptionsApi(state),
    ...variablesApi(state),
    ...completionsApi(state),
  };
}
