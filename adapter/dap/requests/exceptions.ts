import type { DebugProtocol } from '@vscode/debugprotocol';
import type { FilterId } from '../../engine/exceptions/filters';
import type { Connection, Feature } from '../feature';

const condition = {
  supportsCondition: true,
  conditionDescription: 'Exception types with commas between them. Subtypes count, and ! ignores a type.',
};

const exceptionBreakpointFilters: (DebugProtocol.ExceptionBreakpointsFilter & { filter: FilterId })[] = [
  {
    filter: 'all',
    label: 'All Exceptions',
    description: 'Stop when an exception is thrown, even if it is caught.',
    default: false,
    ...condition,
  },
  {
    filter: 'user-unhandled',
    label: 'User-Unhandled Exceptions',
    description: 'Stop at the throw when no catch in your own code will take the exception.',
    default: true,
    ...condition,
  },
];

export function exceptions({ engine, clientId }: Connection): Feature {
  return {
    capabilities: {
      exceptionBreakpointFilters,
      supportsExceptionFilterOptions: true,
      supportsExceptionInfoRequest: true,
    },
    requests: {
      async setExceptionBreakpoints(args: Partial<DebugProtocol.SetExceptionBreakpointsArguments>) {
        const options = (args.filterOptions ?? []).map(({ filterId, condition }) => ({
          id: filterId,
          condition,
        }));
        // Some clients name a filter in both lists, and mean it with its condition.
        const plain = (args.filters ?? []).map((id) => options.find((option) => option.id === id) ?? { id });
        const problems = await engine.call('setExceptionFilters', { clientId, filters: [...plain, ...options] });
        return { breakpoints: problems.map((message) => ({ verified: message === undefined, message })) };
      },

      async exceptionInfo({ threadId }: DebugProtocol.ExceptionInfoArguments) {
        const { breakMode, description, details } = await engine.call('exceptionInfo', { threadId });
        return { exceptionId: details.fullTypeName, description, breakMode, details };
      },
    },
  };
}
