import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import { handlersOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import { pointCovering } from '../../target/sequence-points';
import type { Thread } from '../../target/thread';
import { type Exception, summary } from '../../values/exception';
import { asyncMethodOf } from '../async/models';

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
  const thrower = thread.findFrame(({ definition }) => definition.owner.fullName !== dispatcher);
  const place = thrower ? ` in ${thrower.module.name}` : '';
  return `Exception thrown${place}: ${summary(exception.typeName, exception.message)}\n`;
}
