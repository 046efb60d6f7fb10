import { searchCancelled } from '../../errors/stacks';
import type { Emit } from '../messages/events';
import type { EngineRequest } from '../messages/requests';

const percentsPerEvent = 5;

/** Tells the client how far a search of the heap is, and ends the search once the client has cancelled it. */
export class SearchProgress implements Disposable {
  private percentage = 0;

  constructor(
    private readonly id: string,
    private readonly emit: Emit,
    private readonly request: EngineRequest | undefined,
    title = 'Finding suspended async calls',
  ) {
    emit({ kind: 'progress', id, title, percentage: 0, cancellable: true });
  }

  /** What to report to, for the part of the work that lies between these percentages. */
  phase(from: number, to: number): (fraction: number) => void {
    return (fraction) => {
      if (this.request?.isCancelled()) throw searchCancelled();
      const percentage = Math.floor(from + (to - from) * fraction);
      if (percentage < this.percentage + percentsPerEvent) return;
      this.percentage = percentage;
      this.emit({ kind: 'progress', id: this.id, percentage });
    };
  }

  [Symbol.dispose](): void {
    this.emit({ kind: 'progress', id: this.id, done: true });
  }
}
