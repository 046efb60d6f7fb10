import type { BreakpointStatus } from '../../engine/messages/events';

/**
 * A client's own numbers for its breakpoints, in the order in which it set them. So those that it has set before it
 * joins keep their numbers when they are set again, in the adapter that it joins.
 */
export class BreakpointIds {
  private readonly byEngineId = new Map<number, number>();

  /** For the answer to a request of this client's. */
  claim(status: BreakpointStatus): BreakpointStatus {
    const id = this.byEngineId.get(status.id) ?? this.byEngineId.size + 1;
    this.byEngineId.set(status.id, id);
    return { ...status, id };
  }

  /** Nothing for another client's. */
  of(engineId: number): number | undefined {
    return this.byEngineId.get(engineId);
  }
}
