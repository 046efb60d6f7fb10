import { Failure } from '../../errors/failure';
import { unknownThread } from '../../errors/run';
import type { Debuggee } from '../debuggee';
import type { ExceptionInfo } from './exceptions';
import { type FilterRequest, Filters } from './filters';

interface ExceptionsApi {
  /** Gives, for each filter that cannot be used, the reason. */
  setExceptionFilters(args: { filters: FilterRequest[] }): (string | undefined)[];
  exceptionInfo(args: { threadId?: number }): ExceptionInfo;
}

export function exceptionsApi(debuggee: Debuggee): ExceptionsApi {
  let current = Filters.byDefault();
  debuggee.onStart((run) => run.exceptions.setFilters(current));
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
      debuggee.runIfStarted?.exceptions.setFilters(current);
      return problems;
    },
    exceptionInfo({ threadId = debuggee.stop.threadId }) {
      const thread = debuggee.stop.target.threads.get(threadId);
      if (!thread) throw unknownThread(threadId);
      return debuggee.run.exceptions.info(thread);
    },
  };
}
