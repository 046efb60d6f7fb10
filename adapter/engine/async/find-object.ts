import { attempt } from '../../errors/failure';
import { isReferenceType, type NamedType, namedPart } from '../../target/types/type';
import type { Value } from '../../values/value';

/** The first of these variables that can be read, and refers to an object whose own type fits. */
export function findObject(variables: readonly Value[], fits: (type: NamedType) => boolean): Value | undefined {
  return variables.find((variable) =>
    attempt(() => {
      const type = isReferenceType(variable.type) && !variable.isNull ? namedPart(variable.actual.type) : undefined;
      return type !== undefined && fits(type);
    }),
  );
}
