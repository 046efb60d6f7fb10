import { Failure } from '../../errors/failure';
import { unknownThread } from '../../errors/run-control';
import type { EngineState } from '../debuggee/engine-state';
import { type FilterRequest, Filters } from '../exceptions/filters';
import type { ExceptionInfo } from '../exceptions/verdict';
import type { OfClient } from '../messages/requests';

interface ExceptionsApi {
  /** Gives, for each filter that cannot be used, the reason. */
  setExceptionFilters(args: OfClient & { filters: FilterRequest[] }): (string | undefined)[];
  exceptionInfo(args: { threadId?: number }): ExceptionInfo;
}

export function exceptionsApi(state: EngineState): ExceptionsApi {
  const byClient = new Map([[0, Filters.byDefault()]]);
  const apply = (): void => state.liveIfStarted?.exceptions.setFilters(Filters.anyOf(byClient.values()));
  state.onStart(apply);
  state.onClientGone((clientId) => byClient.delete(clientId) && apply());
  return {
    setExceptionFilters({ clientId = 0, filters }) {
      const current = new Filters();
      byClient.set(clientId, current);
      const problems = filters.map((filter) => {
        try {
          return void current.add(filter);
        } catch (error) {
          if (error instanceof Failure) return error.message;
          throw error;
        }
      });
      apply();
      return problems;
    },
    exceptionInfo({ threadId = state.stop.threadId }) {
      const thread = state.stop.target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      return state.debuggee.exceptions.info(thread);
    },
  };
}
