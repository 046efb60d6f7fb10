import { callCancelled, callNotes } from '../../errors/calls';
import { attempt } from '../../errors/failure';
import { type Allowance, objectOverhead } from '../../values/interpreter/budget';
import { callingThread, type FuncEvalContext } from '../func-eval/context';
import { stackRoom } from '../func-eval/overflow';

const MiB = 2 ** 20;

/** What the interpreter may spend on an expression. The less it is worth waiting for, the sooner func-eval takes over. */
const allowances = {
  /** At each hit of a breakpoint. */
  brief: { steps: 1_000_000, bytes: 32 * MiB },
  /** Where the program can run the code instead. */
  ample: { steps: 50_000_000, bytes: 256 * MiB },
  /** Where there is no other way. */
  utmost: { steps: 250_000_000, bytes: 512 * MiB },
} as const satisfies Record<string, Allowance>;

export type Extent = keyof typeof allowances;

const stepsBetweenEvents = 5_000_000;

/** The interpreter's work on an expression that the user asked for. It reports its progress, and can be cancelled. */
export class Effort implements Disposable {
  readonly allowance: Allowance;
  readonly stackRoom: number;
  private state: 'quiet' | 'reporting' | 'over' = 'quiet';

  constructor(
    private readonly context: FuncEvalContext,
    extent: Extent,
  ) {
    // The results that are still on show take their part of the debugger's memory.
    const { steps, bytes } = allowances[extent];
    const left = Math.max(allowances.brief.bytes, bytes - context.scope.overlay.blocks.count * objectOverhead);
    this.allowance = { steps, bytes: left, report: (taken) => this.report(taken) };
    this.stackRoom = stackRoom(context.scope.target, callingThread(context));
  }

  [Symbol.dispose](): void {
    const { parts, progressId: id } = this.context;
    if (this.state === 'reporting' && id !== undefined) parts.emit({ kind: 'progress', id, done: true });
    this.state = 'over';
  }

  private report(steps: number): void {
    const { parts, progressId: id, isCancelled } = this.context;
    // A result is computed again once the program has run, which is long after its request.
    if (this.state === 'over') return;
    if (isCancelled?.()) throw callCancelled();
    if (id === undefined || steps % stepsBetweenEvents !== 0) return;
    const start = this.state === 'quiet' ? { title: callNotes.interpreting, cancellable: true } : {};
    parts.emit({ kind: 'progress', id, message: callNotes.stepsTaken(steps), ...start });
    this.state = 'reporting';
  }
}

/** Only the runtime knows for sure, and it is asked by starting one. */
export function isFuncEvalLikely(context: FuncEvalContext): boolean {
  const { parts, thread } = context;
  const caller = callingThread(context);
  // A condition is evaluated before there is a stop.
  const reason = attempt(() => parts.control?.stop.reason.kind);
  if (!parts.control || reason === 'pause' || caller !== thread) return false;
  return reason === 'exception' || attempt(() => caller.top?.module.isOptimized) === false;
}
