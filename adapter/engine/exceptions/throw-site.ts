import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { type Exception, summary } from '../../values/exception';
import { asyncMethodOf } from '../async/models';
import { handlersOf } from './clauses';

export type MethodTest = (module: Module, method: MethodDef) => boolean;

const dispatcher = 'System.Runtime.ExceptionServices.ExceptionDispatchInfo';

/** Whether a statement of the user's throws, rather than an awaiter, a library or code that the compiler added. */
export function isThrownByUser(thread: Thread, isUsers: MethodTest): boolean {
  for (const frame of thread.frames()) {
    const { module, definition, points, offset } = frame;
    if (definition.owner.fullName === dispatcher) continue;
    if (asyncMethodOf(frame)?.rethrowsIn(frame)) return false;
    return isUsers(module, definition) && pointCovering(points, offset)?.hidden === false;
  }
  return false;
}

/** The innermost frame that fits. */
export function findFrame(thread: Thread, fits: (frame: Frame) => boolean): Frame | undefined {
  for (const frame of thread.frames()) if (fits(frame)) return frame;
  return undefined;
}

/** Whether an exception passes such a method on its way to the frame at this depth. */
export function passes(thread: Thread, depth: number, fits: MethodTest): boolean {
  const last = findFrame(thread, (frame) => frame.depth > depth || fits(frame.module, frame.definition));
  return last !== undefined && last.depth <= depth;
}

const isInitializer = ({ definition }: Frame): boolean => definition.name === '.cctor';

/** Whether it has a catch around its position, or is a static constructor, around which the runtime has one. */
export const mayCatch = (frame: Frame): boolean =>
  isInitializer(frame) ||
  handlersOf(frame.module, frame.definition).some(
    ({ kind, tryStart, tryEnd }) => kind !== 'finally' && tryStart <= frame.offset && frame.offset < tryEnd,
  );

/** A filter runs before a handler is reported, and none is reported for what a filter or a static constructor throws. */
export const interruptsSearch = (frame: Frame): boolean =>
  isInitializer(frame) ||
  handlersOf(frame.module, frame.definition).some(
    ({ kind, tryStart, handlerStart }) => kind === 'filter' && tryStart <= frame.offset && frame.offset < handlerStart,
  );

export function logLine(thread: Thread, exception: Exception): string {
  const thrower = findFrame(thread, ({ definition }) => definition.owner.fullName !== dispatcher);
  const place = thrower ? ` in ${thrower.module.name}` : '';
  return `Exception thrown${place}: ${summary(exception.typeName, exception.message)}\n`;
}
