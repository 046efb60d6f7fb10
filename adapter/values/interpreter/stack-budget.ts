import { needsRuntime, wouldOverflow } from '../../errors/interpreter';
import { attempt, type Failure } from '../../errors/failure';
import { pointerSize } from '../../target/memory';
import { roundUp } from '../../target/types/placement';
import type { Activation } from './activation';
import { type Allowance, Budget, deepestCall } from './budget';
import type { Routine } from './routine';

/** Each new greatest depth adds to the budget, so that a recursion can be followed to its end. */
const Grant = { steps: 10_000, bytes: 64 * 1024, fromDepth: 50, most: 1000 };

/** In bytes. A return address, saved registers and a temporary; and for each call, a temporary for its result. */
const Overhead = { frame: 32, call: 16 };

const isReplacedByJit = ({ method: { owner, module, definition } }: Routine): boolean =>
  owner.isCore &&
  module.metadata.attribute(definition.token, 'System.Runtime.CompilerServices.IntrinsicAttribute') !== undefined;

/** A little more than unoptimized code takes. */
function frameSize({ machine, routine, code }: Activation): number {
  if (code.frameSize !== undefined) return code.frameSize;
  const { method } = routine;
  let size =
    Overhead.frame + Overhead.call * code.instructions.filter(({ name }) => /^(call|new|box)/.test(name)).length;
  for (const type of [...method.parameterTypes, ...(method.body?.locals ?? []).map((local) => method.resolve(local))]) {
    size += roundUp(attempt(() => machine.storageOf(type).size) ?? pointerSize, pointerSize);
  }
  return (code.frameSize = size);
}

/** Follows calls as deep as the program's thread could, and tells when running them there would overflow its stack. */
export class StackBudget extends Budget {
  /** By depth: the bytes of stack that the calls in progress would take. */
  private readonly used = [0];
  private granted = 0;
  private stepsAtDeepest = 0;

  /** `room` is in bytes. */
  constructor(
    private readonly room: number,
    allowance?: Allowance,
  ) {
    super(allowance);
  }

  override enter(activation: Activation): void {
    const { depth, routine, caller } = activation;
    // The IL of what the JIT compiler always replaces calls itself, and the program never runs it.
    if (depth > deepestCall && routine === caller?.routine && isReplacedByJit(routine))
      throw needsRuntime(routine.name);
    const isDeepest = depth === this.used.length;
    const used = (this.used[depth] = (this.used[depth - 1] ?? 0) + frameSize(activation));
    if (used > this.room) throw wouldOverflow();
    if (!isDeepest) return;
    if (depth > Grant.fromDepth && this.granted++ < Grant.most) this.grant(Grant.steps, Grant.bytes);
    this.stepsAtDeepest = this.steps;
  }

  /** A recursion that is deep, and was still going deeper when the budget ran out, is taken to be endless. */
  protected override exhausted(failure: Failure): Failure {
    const isDescending = this.used.length > deepestCall && this.stepsAtDeepest - this.steps < 10 * Grant.steps;
    return isDescending ? wouldOverflow() : failure;
  }
}
