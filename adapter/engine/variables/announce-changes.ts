import type { StopRequest } from './parts';

/** Tells the client if `action` has changed the program. Not for a watch, which the client would then run again. */
export function announcingChanges<T>({ parts: { target, emit }, stop }: StopRequest, action: () => T): T {
  const { epoch } = target.memory;
  const { threadMoves } = stop;
  try {
    return action();
  } finally {
    if (stop.threadMoves !== threadMoves) emit({ kind: 'invalidated', areas: ['threads', 'stacks', 'variables'] });
    else if (target.memory.epoch !== epoch) emit({ kind: 'invalidated', areas: ['variables'] });
  }
}
