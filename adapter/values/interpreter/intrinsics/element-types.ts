import { needsRuntime } from '../../../errors/interpreter';
import { ElementType, primitiveOf } from '../../../metadata/signatures';
import type { Type } from '../../../target/types/type';

const lastPrimitiveCode = 0x19;
const primitiveCodes = Array.from({ length: lastPrimitiveCode + 1 }, (_, code) => primitiveOf(code));

/** The runtime's `CorElementType`. As it is `stored`, an enum is its underlying type. */
export function elementTypeCode(type: Type, as: 'declared' | 'stored'): number {
  switch (type.kind) {
    case 'array':
      return type.isVector ? ElementType.vector : ElementType.array;
    case 'pointer':
      return ElementType.pointer;
    case 'byref':
      return ElementType.byref;
    case 'opaque':
      throw needsRuntime(`the type ${type.name}`);
    case 'named': {
      if (!type.isValueType) return ElementType.class;
      const { primitive } = (as === 'stored' ? type.enumBase : undefined) ?? type;
      return primitive && primitive !== 'typedref' ? primitiveCodes.indexOf(primitive) : ElementType.valueType;
    }
  }
}
