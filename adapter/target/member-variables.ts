import { enclosingMember } from './enclosing-methods';
import { FieldUses } from './field-uses';
import { bodyOf, userType } from './generated-names';
import { staticLocalName } from './generated-variables';
import type { Field, Method } from './types/type';
import type { Types } from './types/types';

/** The `field` of a property's accessor, and the `Static` locals of a Visual Basic method. */
export function fieldsNamedAsLocals(
  types: Types,
  { module, definition, typeArgs }: Method,
): { name: string; field: Field }[] {
  const member = enclosingMember(module, definition);
  const type = userType(member.owner);
  const property =
    member.isSpecialName && type.properties.find((each) => each.getter === member || each.setter === member);
  return types.named(module, type, typeArgs.slice(0, type.genericParameters.length)).fields.flatMap((field) => {
    if (property && field.name === `<${property.name}>k__BackingField`) return { name: 'field', field };
    const name = staticLocalName(field.name);
    return name && new FieldUses(types, module, field.definition).isIn(bodyOf(module, member.token))
      ? { name, field }
      : [];
  });
}
