import type { Frame } from '../target/frame';
import type { Field } from '../target/types/type';
import type { Overlay } from './overlay';
import { Place } from './place';
import { namesInField } from './tuple-names';
import { Value } from './value';

const decimalAttribute = 'System.Runtime.CompilerServices.DecimalConstantAttribute';

/** Metadata has no decimal constants. The compiler makes a static field of one, and notes its value beside it. */
export function decimalConstant(field: Field): Buffer | undefined {
  const parts = field.owner.module.metadata.attribute(field.definition.token, decimalAttribute)?.arguments;
  if (parts?.length !== 5) return undefined;
  const [scale = 0, sign = 0, high = 0, middle = 0, low = 0] = parts.map(Number);
  return Buffer.from(Uint32Array.of((scale << 16) | (sign ? 1 << 31 : 0), high, low, middle).buffer);
}

/** A static field or a constant. The frame tells which thread's copy of a thread static is meant. */
export function staticValue(overlay: Overlay, field: Field, frame: Frame | undefined): Value {
  const { constant } = field.definition;
  if (constant) return overlay.constant(field.type, constant);
  const decimal = field.definition.isReadOnly ? decimalConstant(field) : undefined;
  if (decimal) return overlay.holding(field.type, decimal);
  const place = new Place(overlay, () => overlay.target.statics.locate(field, frame), undefined, field);
  return new Value(overlay, field.type, place, namesInField(field, undefined));
}
