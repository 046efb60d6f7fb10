// The calls around each await. Where its operand comes straight from a call, the JIT makes one call of the two, which
// returns the result and not a task.
import type { MethodDef } from '../../../metadata/definitions';
import { variableOf } from '../../../metadata/instructions';
import type { IlOffset } from '../../../metadata/tokens';
import { awaitOffsets } from '../../../target/awaits';
import { type CallSite, callsIn } from '../../../target/call-sites';
import { instructionsOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';

export interface Await {
  offset: IlOffset;
  /** The calls that only prepare it: the one that it awaits at once, `ConfigureAwait`, or an awaiter's `IsCompleted`. */
  preparations: CallSite[];
  /** The `GetResult` of an awaiter of the user's. */
  getResult?: IlOffset;
  /** Where the compiler keeps its result. */
  local?: number;
  /** Past that store, or else past the await itself. */
  end: IlOffset;
}

/** What may stand between a call and its await: the operands of `ConfigureAwait`. */
const isOperand = (name: string): boolean => /^(ldc\.i4|stloc|ldloca)/.test(name);

export function awaitsIn(module: Module, method: MethodDef): Await[] {
  const code = instructionsOf(module, method);
  const calls = callsIn(module, method, { start: 0, end: Infinity });
  const awaits = awaitOffsets(module, method);
  const follows = (first: CallSite, second: CallSite): boolean =>
    code.every(({ name, offset }) => offset <= first.offset || offset >= second.offset || isOperand(name));

  return calls.flatMap((call, index): Await | [] => {
    if (!awaits.includes(call.offset)) return [];
    const { offset } = call;
    const at = code.findIndex((instruction) => instruction.offset === offset);
    const [next, end = offset] = [code[at + 1], code[at]?.next];
    const [earlier, previous] = [calls[index - 2], calls[index - 1]];
    if (call.name !== 'Await') {
      return { offset, end, preparations: previous ? [previous] : [], getResult: calls[index + 1]?.offset };
    }
    const operands = previous?.name === 'ConfigureAwait' && earlier && follows(earlier, previous) ? [earlier] : [];
    const preparations = previous && follows(previous, call) ? [...operands, previous] : [];
    const isStored = call.methodArgs.length > 0 && next !== undefined && next.name.startsWith('stloc');
    return isStored ? { offset, preparations, local: variableOf(next), end: next.next } : { offset, preparations, end };
  });
}
