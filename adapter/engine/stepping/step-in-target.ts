import { attempt } from '../../errors/failure';
import { callLabel, type CallSite, callsAhead } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import { stateMachineOfType } from '../../target/generated-names';
import { typeName } from '../../target/types/names';
import { asyncMethodOf } from '../async/models';

const lastPart = (name: string): string => name.replace(/^.+\./, '');

/** Those that the compiler makes for an `await`. */
function isPartOfAwait(frame: Frame, call: CallSite): boolean {
  const isCandidate = /^(get_IsCompleted|GetResult|Await|(Unsafe)?AwaitAwaiter)$/.test(call.name);
  return call.name === 'GetAwaiter' || (isCandidate && asyncMethodOf(frame)?.resultOf(call) !== undefined);
}

/** The one call of a statement that a step is to enter. */
export class StepInTarget {
  private constructor(
    readonly label: string,
    private readonly call: CallSite,
    /** The native offsets that each call of the statement returns to. The runtime tells them only for some calls. */
    private readonly returnOffsets: ReadonlyMap<CallSite, number[]>,
  ) {}

  /** Those that the frame has not made yet, in the order in which it will. */
  static allIn(frame: Frame): StepInTarget[] {
    const native = frame.native();
    using code = native.nativeCode();
    const calls = callsAhead(frame).filter((call) => !isPartOfAwait(frame, call));
    const offsets = new Map(calls.map((call) => [call, attempt(() => code.returnValueOffsets(call.offset)) ?? []]));
    const now = native.nativeOffset;
    const isMade = (call: CallSite): boolean => offsets.get(call)?.some((offset) => offset <= now) ?? false;
    return calls
      .slice(calls.findLastIndex(isMade) + 1)
      .map((call) => ({ call, label: callLabel(frame, call) }))
      .filter(({ label }) => !label.includes('<>') && !label.includes('DefaultInterpolatedStringHandler'))
      .map(({ call, label }) => new StepInTarget(label, call, offsets));
  }

  /** Whether `callee` was reached through this call of `caller`, directly or by way of library code. */
  isEntered(caller: Frame, callee: Frame): boolean {
    const returnsTo = caller.native().nativeOffset;
    const known = [...this.returnOffsets].find(([, offsets]) => offsets.includes(returnsTo))?.[0];
    if (known || this.returnOffsets.get(this.call)?.length) return known === this.call;

    const written = stateMachineOfType(callee.module, callee.definition.owner)?.kickoff ?? callee.definition;
    const namesakes = [...this.returnOffsets.keys()].filter(({ name }) => lastPart(name) === lastPart(written.name));
    // No namesake: a delegate, or a library's callback.
    if (namesakes.length === 0) return true;
    const type = (): string => typeName(caller.method.resolve(this.call.owner));
    return namesakes.includes(this.call) && (written.name !== '.ctor' || type() === typeName(callee.method.owner));
  }
}
