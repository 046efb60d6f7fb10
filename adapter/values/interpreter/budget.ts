import { tooDeep, tooManySteps, tooMuchMemory } from '../../errors/interpreter';
import type { Failure } from '../../errors/failure';
import type { Activation } from './activation';

export const deepestCall = 250;
/** The engine's stack, which start/start-engine.ts sets, has room for this many. */
const deepestNesting = 20_000;
const mostSteps = 1_000_000;
const mostBytes = 16 * 2 ** 20;

/** What is done in bulk counts as one step for this many bytes. */
const bytesInStep = 64;

/** What one invocation may still use. It counts work and not time, so a busy machine shows the same values. */
export class Budget {
  protected steps = mostSteps;
  private bytes = mostBytes;

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw this.exhausted(tooManySteps());
  }

  touch(bytes: number): void {
    if (!(bytes >= 0 && bytes <= mostBytes)) throw tooMuchMemory();
    this.spend(Math.ceil(bytes / bytesInStep));
  }

  allocate(bytes: number): void {
    this.bytes -= bytes;
    if (this.bytes < 0) throw this.exhausted(tooMuchMemory());
    this.spend(8 + Math.ceil(bytes / bytesInStep));
  }

  enter({ depth }: Activation): void {
    if (depth > deepestCall) throw tooDeep();
  }

  /** For a call that an intrinsic or `newobj` makes, which takes room on JavaScript's stack. */
  nest(nesting: number): void {
    if (nesting > deepestNesting) throw this.exhausted(tooDeep());
  }

  protected grant(steps: number, bytes: number): void {
    this.steps += steps;
    this.bytes += bytes;
  }

  protected exhausted(failure: Failure): Failure {
    return failure;
  }
}
