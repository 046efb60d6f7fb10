import { unknownLayout } from '../errors/display';
import { typeName } from '../target/types/names';
import { hasLayout } from '../target/types/private-fields';
import type { Type } from '../target/types/type';
import type { Overlay } from './overlay';
import { Decimal } from './text/decimal';
import type { Value } from './value';

function requireLayout(type: Type): void {
  if (type.kind !== 'named' || !hasLayout(type, 'decimals')) throw unknownLayout(typeName(type));
}

export function decimalIn(value: Value): Decimal {
  requireLayout(value.type);
  return Decimal.fromBytes(value.bytes());
}

export function decimalValue(overlay: Overlay, type: Type, decimal: Decimal): Value {
  requireLayout(type);
  return overlay.holding(type, decimal.toBytes());
}
