import { attempt } from '../../errors/failure';
import { resolveVirtual } from '../../target/types/dispatch';
import { findMethod } from '../../target/types/members';
import type { Method, NamedType } from '../../target/types/type';
import type { Types } from '../../target/types/types';

const known = new WeakMap<NamedType, Method | undefined>();

/** The `ToString` that a type has in place of the one that only names it. */
export function ownToString(type: NamedType, types: Types): Method | undefined {
  if (!known.has(type)) {
    const declared = findMethod(types.primitive('object'), 'ToString', 0);
    const method = declared && attempt(() => resolveVirtual(types, declared, type));
    const isOwn = method && !['System.Object', 'System.ValueType'].includes(method.owner.fullName);
    known.set(type, isOwn ? method : undefined);
  }
  return known.get(type);
}

/** Whether the compiler wrote the `ToString` of a record, and all that it calls. */
export function isRecordToString({ owner }: Method): boolean {
  const printers = owner.lineage.flatMap(({ module, definition }) =>
    definition.methods
      .filter(({ name }) => name === 'PrintMembers' || (name === 'ToString' && definition === owner.definition))
      .map(({ token }) =>
        module.metadata.attribute(token, 'System.Runtime.CompilerServices.CompilerGeneratedAttribute'),
      ),
  );
  return printers.length > 1 && printers.every(Boolean);
}
