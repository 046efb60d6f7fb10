import { cannotWatch } from '../../errors/data-breakpoints';
import { noBreakpointsInDump } from '../../errors/dumps';
import { Failure } from '../../errors/failure';
import { DataBreakpoints, type DataRequest } from '../data-breakpoints/data-breakpoints';
import type { DataInfo } from '../data-breakpoints/data-ids';
import type { EngineState } from '../debuggee/engine-state';
import type { BreakpointStatus } from '../messages/events';
import type { EngineRequest, OfClient } from '../messages/requests';

interface DataQuestion {
  /** With a `reference`, the name of one of its rows. Otherwise an expression, or a member of a type. */
  name: string;
  reference?: number;
  frameId?: number;
  isAddress?: boolean;
}

interface DataBreakpointsApi {
  dataBreakpointInfo(args: DataQuestion, request?: EngineRequest): DataInfo | { refusal: string };
  /** Replaces those of this client. */
  setDataBreakpoints(args: OfClient & { breakpoints: DataRequest[] }): BreakpointStatus[];
}

export function dataBreakpointsApi(state: EngineState): DataBreakpointsApi {
  const all = new DataBreakpoints(state.emit);
  state.onStart((debuggee) => {
    all.start(debuggee);
    debuggee.join(all);
    debuggee.stepping.hasOtherSteppers = () => all.hasSteppers;
    debuggee.hasDataBreakpoint = (value) => all.isWatched(value);
  });
  state.onClientGone((clientId) => all.replace(clientId, []));

  function infoOf({ name, reference, frameId, isAddress }: DataQuestion, request?: EngineRequest): DataInfo {
    if (state.isForDump) throw new Failure('user', noBreakpointsInDump);
    if (isAddress) throw cannotWatch.address();
    const live = state.liveIfStarted;
    if (reference === undefined && !live?.control.currentStop) {
      if (live?.control.kind !== 'running') return all.ids.ofName(undefined, name);
      return live.control.whileSynchronized(() => all.ids.ofName(live.target, name));
    }
    const at = { parts: state.live, stop: state.stop, request };
    state.live.control.unblock();
    return reference === undefined ? all.ids.ofExpression(at, frameId, name) : all.ids.ofRow(at, reference, name);
  }

  return {
    dataBreakpointInfo(question, request) {
      try {
        return infoOf(question, request);
      } catch (error) {
        return { refusal: state.failureOf(error).message };
      }
    },
    setDataBreakpoints: ({ clientId = 0, breakpoints }) =>
      all
        .replace(clientId, breakpoints)
        .map((status) => (state.isForDump ? { id: status.id, state: 'failed', message: noBreakpointsInDump } : status)),
  };
}
