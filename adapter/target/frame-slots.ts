// What a frame of the runtime's tells of its variables, whether it is on a stack or suspended at an await.
import type { CorFrame } from '../cordebug/frame';
import type { CorValue } from '../cordebug/value';
import { HResult, isRefusal } from '../errors/runtime';
import { optimizedAway } from '../errors/values';
import type { MethodDef } from '../metadata/definitions';
import type { RuntimeTypes } from './types/runtime-types';
import type { Type } from './types/type';

/** An argument, where `this` is 0, or a local variable. */
export interface Slot {
  kind: 'argument' | 'local';
  index: number;
}

export function rootIn(frame: CorFrame, { kind, index }: Slot): CorValue {
  try {
    return kind === 'argument' ? frame.argument(index) : frame.local(index);
  } catch (error) {
    throw isRefusal(error, HResult.variableNotAvailable) ? optimizedAway() : error;
  }
}

export function exactTypeOf(root: CorValue, runtimeTypes: RuntimeTypes): Type {
  using type = root.exactType();
  return runtimeTypes.from(type);
}

export const isGeneric = ({ genericParameters, owner }: MethodDef): boolean =>
  genericParameters.length + owner.genericParameters.length > 0;

/** Those of the method's type, and then its own. */
export function genericArgumentsOf(frame: CorFrame, runtimeTypes: RuntimeTypes): Type[] {
  using natives = frame.typeArguments();
  return natives.map((native) => runtimeTypes.from(native));
}
