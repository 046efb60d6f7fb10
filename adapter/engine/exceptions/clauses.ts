// What the catch clauses of a method do, read from its IL.
import type { MethodDef } from '../../metadata/definitions';
import type { Instruction } from '../../metadata/instructions';
import type { ExceptionHandler } from '../../metadata/method-body';
import type { IlOffset, Token } from '../../metadata/tokens';
import { callsIn } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import { handlersOf, instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { type Method, type NamedType, namedPart, type Type } from '../../target/types/type';
import { asyncMethodOf } from '../async/models';
import type { MethodTest } from './throw-site';

function instructionsIn({ module, definition }: Method, start: IlOffset, end: IlOffset): Instruction[] {
  return instructionsOf(module, definition).filter(({ offset }) => start <= offset && offset < end);
}

/**
 * A `finally` with an await in it becomes a catch that only stores the exception, to throw it again later. A real catch
 * with an await also stores a number that says which clause was entered.
 */
function isAwaitingFinally(method: Method, { catchType, handlerStart, handlerEnd }: ExceptionHandler): boolean {
  const type = catchType && method.resolve(catchType);
  if (!type || type.kind !== 'named' || type.primitive !== 'object') return false;
  const code = instructionsIn(method, handlerStart, handlerEnd);
  return code.every(({ name }) => /^(stloc|ldloc|ldarg|stfld|leave|nop)/.test(name));
}

/** Those that were written as `catch` and cover the offset, innermost first. */
export function clausesAround(method: Method, offset: IlOffset): ExceptionHandler[] {
  const asyncMethod = asyncMethodOf(method);
  return (asyncMethod?.handlers ?? handlersOf(method.module, method.definition)).filter(
    (handler) =>
      (handler.kind === 'catch' || handler.kind === 'filter') &&
      handler.tryStart <= offset &&
      offset < handler.tryEnd &&
      !(asyncMethod && isAwaitingFinally(method, handler)),
  );
}

/** The innermost whose own code the offset is in. */
export const handlerAt = (module: Module, method: MethodDef, offset: IlOffset): ExceptionHandler | undefined =>
  handlersOf(module, method).find(
    ({ filterStart, handlerStart, handlerEnd }) => (filterStart ?? handlerStart) <= offset && offset < handlerEnd,
  );

/** Nothing for a filter that takes any type. */
export function caughtType(method: Method, clause: ExceptionHandler): Type | undefined {
  const [first] =
    clause.filterStart === undefined ? [] : instructionsIn(method, clause.filterStart, clause.handlerStart);
  const token = first?.name === 'isinst' ? (first.operand as Token) : clause.catchType;
  return token && method.resolve(token);
}

/** The calls with which libraries hand an exception on: into a task, to a list, or to be thrown elsewhere. */
const handsOn = /^(Capture|Throw\w*|Enqueue|Add|(Set|TrySet|From|Handle|Record|Add)Exception)$/;

/** From .NET 11 on the runtime calls managed code through such methods. They catch, and it throws again. */
function returnsExceptionToRuntime(method: Method): boolean {
  const last = method.owner.isCore ? method.definition.signature.parameters.at(-1) : undefined;
  return last?.kind === 'pointer' && namedPart(method.resolve(last.target))?.fullName === 'System.Exception';
}

/** The exceptions that a library's catch may wrap the caught one in. Nothing if the exception ends there. */
export function wrappersOf(method: Method, clause: ExceptionHandler): NamedType[] | undefined {
  const { module, definition } = method;
  const code = instructionsIn(method, clause.handlerStart, clause.handlerEnd);
  // The body of a catch with an await in it is moved behind the clause.
  const isMoved = asyncMethodOf(method) && !code.some(({ name }) => /^(call|pop)/.test(name));
  const calls = callsIn(module, definition, { start: clause.handlerStart, end: clause.handlerEnd });
  const laterCalls = isMoved ? callsIn(module, definition, { start: clause.handlerEnd, end: Infinity }) : [];
  const passesOn =
    returnsExceptionToRuntime(method) ||
    code.some(({ name }) => name === 'throw' || name === 'rethrow') ||
    calls.some(({ name }) => handsOn.test(name)) ||
    laterCalls.some(({ name }) => name === 'Capture');
  if (!passesOn) return undefined;
  return calls.flatMap(({ name, owner }) => {
    const type = name === '.ctor' ? method.resolve(owner) : undefined;
    return type?.kind === 'named' && type.ancestor('System.Exception') ? [type] : [];
  });
}

/**
 * While a catch, filter or finally runs, the frames that the first exception came through are still listed between it
 * and the rest of its own method. Another exception does not pass them again.
 */
export function* liveFrames(thread: Thread, from = 0): Generator<Frame, void> {
  for (let frames = thread.frames(from), frame; (frame = frames.next().value);) {
    yield frame;
    const { module, definition, offset, depth } = frame;
    const running = handlerAt(module, definition, offset);
    // A finally that no exception has caused runs as part of its method.
    if (!running || running.kind === 'finally') continue;
    for (const outer of thread.frames(depth + 1)) {
      if (outer.definition !== definition || outer.offset < running.tryStart || outer.offset >= running.tryEnd)
        continue;
      frames = thread.frames(outer.depth + 1);
      break;
    }
  }
}

/**
 * Whether the exception that is being thrown passes such a method on its way to a handler at that depth. The wrapper
 * that reflection throws around a test's exception does not pass that test, though the test's frame is still listed.
 */
export function passesMethod(thread: Thread, depth: number, fits: MethodTest): boolean {
  if (!thread.hasMethodWithin(depth, fits)) return false;
  for (const frame of liveFrames(thread)) {
    if (frame.depth > depth) break;
    if (fits(frame.module, frame.definition)) return true;
  }
  return false;
}
