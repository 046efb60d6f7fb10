import type { Arrival } from '../arrival';
import type { StopReason } from '../events';
import type { Participant } from '../participant';
import type { RunParts } from '../run-parts';

/** Decides which exceptions stop the program. */
export class Exceptions implements Participant {
  private isConfigured = false;

  constructor(private readonly run: RunParts) {}

  moduleLoaded(): void {
    if (!this.isConfigured) this.run.target.process.reportExceptionsOutsideUserCode(false);
    this.isConfigured = true;
  }

  judge({ exceptions }: Arrival): StopReason | undefined {
    const isUnhandled = exceptions.some(({ stage }) => stage === 'unhandled');
    return isUnhandled ? { kind: 'exception', description: 'Unhandled exception' } : undefined;
  }
}
