import { tooDeep, tooManySteps, tooMuchMemory } from '../../errors/interpreter';
import type { Failure } from '../../errors/failure';
import type { Activation } from './activation';

export const deepestCall = 250;
/** The engine's stack, which start/start-engine.ts sets, has room for this many. */
const deepestNesting = 20_000;

/** What is done in bulk counts as one step for this many bytes. */
const bytesInStep = 64;
/** What the debugger itself takes for each object that it makes. */
export const objectOverhead = 160;
const stepsBetweenReports = 250_000;

export interface Allowance {
  readonly steps: number;
  readonly bytes: number;
  /** Is told now and then how many steps have been taken, and may end the invocation by throwing `Cancelled`. */
  readonly report?: (steps: number) => void;
}

export const getterAllowance: Allowance = { steps: 1_000_000, bytes: 32 * 2 ** 20 };

/** What one invocation may still use. It counts work and not time, so a busy machine shows the same values. */
export class Budget {
  protected steps: number;
  private bytes: number;
  private reportAt = 0;
  private reports = 0;

  constructor(private readonly allowance = getterAllowance) {
    this.steps = allowance.steps;
    this.bytes = allowance.bytes;
    if (allowance.report) this.reportAt = Math.max(0, this.steps - stepsBetweenReports);
  }

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < this.reportAt) this.report();
  }

  touch(bytes: number): void {
    if (!(bytes >= 0 && bytes <= this.allowance.bytes / 2)) throw tooMuchMemory();
    this.spend(Math.ceil(bytes / bytesInStep));
  }

  allocate(bytes: number): void {
    this.bytes -= bytes + objectOverhead;
    if (this.bytes < 0 || bytes > this.allowance.bytes / 2) throw this.exhausted(tooMuchMemory());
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

  private report(): void {
    if (this.steps < 0) throw this.exhausted(tooManySteps());
    this.allowance.report?.(++this.reports * stepsBetweenReports);
    this.reportAt = Math.max(0, this.steps - stepsBetweenReports);
  }
}
