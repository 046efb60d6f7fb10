// The runtime picks the default comparers by reflection.
import type { Type } from '../../../target/types/type';
import type { Call, Intrinsics } from './call';

function defaultComparer(call: Call, kind: 'Comparer' | 'EqualityComparer', contract: string): bigint {
  const { types, objects } = call.machine;
  const type = call.type(0);
  const create = (prefix: string, argument: Type): bigint =>
    BigInt(objects.create(types.core(`System.Collections.Generic.${prefix}${kind}\`1`, argument)));
  const inner = type.kind === 'named' ? type.nullableOf : undefined;
  if (inner) return create('Nullable', inner);
  if (kind === 'EqualityComparer' && type === types.primitive('string')) {
    const special = types.definitions.named(
      'System.Collections.Generic.StringEqualityComparer',
      types.primitive('string').module,
    );
    if (special?.module === types.primitive('string').module)
      return BigInt(objects.create(types.named(special.module, special.type)));
  }
  if (objects.isAssignable(type, types.core(contract, type))) return create('Generic', type);
  return create(type.kind === 'named' && type.isEnum ? 'Enum' : 'Object', type);
}

export const comparers: Intrinsics = {
  'System.Collections.Generic.ComparerHelpers': {
    CreateDefaultComparer: (call) => defaultComparer(call, 'Comparer', 'System.IComparable`1'),
    CreateDefaultEqualityComparer: (call) => defaultComparer(call, 'EqualityComparer', 'System.IEquatable`1'),
  },
};
