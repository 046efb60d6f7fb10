// A thread's frames, less those that the compiler added to what the user wrote.
import type { Frame, StackEntry } from '../../target/frame';
import { type StateMachine, stateMachineOfType } from '../../target/generated-names';
import type { Thread } from '../../target/thread';
import type { UserCode } from '../user-code';
import type { Row } from './rows';

/** If the frame runs the body of an async method or an async iterator. */
export function asyncMachineOf({ module, definition }: Frame): StateMachine | undefined {
  const machine = stateMachineOfType(module, definition.owner);
  return machine?.moveNext === definition && machine.kind !== 'iterator' ? machine : undefined;
}

/** The user's code lies inside the compiler's one big `try`; beyond that, the call hands over its result. */
export function isFinished(frame: Frame): boolean {
  if (frame.depth === 0 || !asyncMachineOf(frame)) return false;
  const handler = frame.method.body?.handlers.at(-1);
  return handler !== undefined && frame.offset >= handler.handlerStart;
}

/** `Start<TStateMachine>(ref TStateMachine)` of any builder, or what an async iterator's calls `MoveNext`. */
function startsMachine({ definition }: Frame): boolean {
  const { name, genericParameters, signature } = definition;
  const takesMachine = genericParameters.length === 1 && signature.parameters[0]?.kind === 'byref';
  return takesMachine && (name === 'Start' || name === 'MoveNext');
}

/** Until it first has to wait, an async call has several frames below its body that all belong to the one call. */
function isPartOf(machine: StateMachine, frame: Frame): boolean {
  const { definition } = frame;
  if (definition === machine.kickoff || startsMachine(frame)) return true;
  return definition.name === '<Main>' && definition.owner === machine.kickoff.owner;
}

/** An exception can be found to have left the user's code inside a library's catch. The frames it has left then show where. */
function* callsSinceThrow(thread: Thread, userCode: UserCode): Generator<StackEntry, void> {
  for (let depth = 0, entry; (entry = thread.frame(depth)); depth++) {
    if (entry.kind === 'managed' && userCode.isShown(entry.module, entry.definition) && !isFinished(entry)) {
      return yield* thread.calls(depth);
    }
    yield entry;
  }
}

export function* runningRows(
  thread: Thread,
  userCode: UserCode,
  { isPlaced, isAtException }: { isPlaced: boolean; isAtException: boolean },
): Generator<Row, void> {
  let machine: StateMachine | undefined;
  for (const frame of isAtException ? callsSinceThrow(thread, userCode) : thread.calls()) {
    if (frame.kind === 'emitted') {
      yield frame;
      continue;
    }
    if (machine && isPartOf(machine, frame)) continue;
    machine = asyncMachineOf(frame);
    const isTop = frame.depth === 0;
    if (!isTop && userCode.isHidden(frame.module, frame.definition)) continue;
    yield { kind: 'running', frame, isFinished: isFinished(frame), isStopLocation: isTop && isPlaced };
  }
}
