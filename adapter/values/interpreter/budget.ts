import { tooManySteps, tooMuchMemory } from '../../errors/interpreter';

export const deepestCall = 250;
const mostSteps = 1_000_000;
const mostBytes = 16 * 2 ** 20;

/** What is done in bulk counts as one step for this many bytes. */
const bytesInStep = 64;

/** What one invocation may still use. It counts work and not time, so a busy machine shows the same values. */
export class Budget {
  private steps = mostSteps;
  private bytes = mostBytes;

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw tooManySteps();
  }

  touch(bytes: number): void {
    if (!(bytes >= 0 && bytes <= mostBytes)) throw tooMuchMemory();
    this.spend(Math.ceil(bytes / bytesInStep));
  }

  allocate(bytes: number): void {
    this.bytes -= bytes;
    if (this.bytes < 0) throw tooMuchMemory();
    this.spend(8 + Math.ceil(bytes / bytesInStep));
  }
}
