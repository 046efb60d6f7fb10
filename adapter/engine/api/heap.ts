import type { Inspected } from '../debuggee/inspection';
import type { Heap, HeapSummary, RootPaths, RootsQuery } from '../heap/heap';
import type { EngineRequest } from '../messages/requests';

interface HeapApi {
  heap(args: { filter?: string; progressId: string }, request?: EngineRequest): Promise<HeapSummary>;
  roots(args: { query: RootsQuery; most: number; progressId: string }, request?: EngineRequest): Promise<RootPaths>;
}

export function heapApi(state: Inspected): HeapApi {
  let loading: Promise<Heap> | undefined;
  const load = (): Promise<Heap> => (loading ??= import('../heap/heap').then(({ Heap }) => new Heap()));
  return {
    heap: async (args, request) => (await load()).summary({ parts: state.debuggee, stop: state.stop, request }, args),
    roots: async ({ query, ...rest }, request) =>
      (await load()).roots({ parts: state.debuggee, stop: state.stop, request }, query, rest),
  };
}
