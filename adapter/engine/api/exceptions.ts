import { Failure } from '../../errors/failure';
import { unknownThread } from '../../errors/run-control';
import type { EngineState } from '../debuggee/engine-state';
import type { ExceptionInfo } from '../exceptions/exceptions';
import { type FilterRequest, Filters } from '../exceptions/filters';

interface ExceptionsApi {
  /** Gives, for each filter that cannot be used, the reason. */
  setExceptionFilters(args: { filters: FilterRequest[] }): (string | undefined)[];
  exceptionInfo(args: { threadId?: number }): ExceptionInfo;
}

export function exceptionsApi(state: EngineState): ExceptionsApi {
  let current = Filters.byDefault();
  state.onStart((debuggee) => debuggee.exceptions.setFilters(current));
  return {
    setExceptionFilters({ filters }) {
      current = new Filters();
      const problems = filters.map((filter) => {
        try {
          return void current.add(filter);
        } catch (error) {
          if (error instanceof Failure) return error.message;
          throw error;
        }
      });
      state.debuggeeIfStarted?.exceptions.setFilters(current);
      return problems;
    },
    exceptionInfo({ threadId = state.stop.threadId }) {
      const thread = state.stop.target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      return state.debuggee.exceptions.info(thread);
    },
  };
}
