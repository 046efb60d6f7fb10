// The variables and fields that IL loads, under the names that the source has for them.
import { attempt } from '../../../errors/failure';
import type { IlOffset } from '../../../metadata/tokens';
import { variableOf } from '../../../metadata/instructions';
import { Declarations } from '../../../target/declarations';
import type { Frame } from '../../../target/frame';
import { isClosureType, sourceFieldName, stateMachineOfType, userType } from '../../../target/generated-names';
import { type Role, roleOf } from '../../../target/generated-variables';
import { instructionsOf } from '../../../target/instructions';
import { isClosureParameter } from '../../../target/method-names';
import { spelledName } from '../../../target/types/names';
import type { Field, Method, NamedType, Type } from '../../../target/types/type';
import type { Overlay } from '../../../values/overlay';
import { staticValue } from '../../../values/static-value';
import type { Value } from '../../../values/value';
import { receiverOf, scopesAt, slotValues } from '../../../values/variables';
import { addressOf, type Operand, receiverText } from './operand';

const isCompilers = ({ module, definition }: NamedType): boolean =>
  isClosureType(definition) || stateMachineOfType(module, definition) !== undefined;

export class Places {
  private readonly addressed: Set<string>;
  private knownSlots: Value[] | undefined;
  private knownDeclarations: Declarations | undefined;

  /** Without a frame, nothing can be read. `offset` is where the names have to hold. */
  constructor(
    private readonly overlay: Overlay,
    private readonly method: Method,
    private readonly frame: Frame | undefined,
    private readonly offset: IlOffset,
  ) {
    const taken = instructionsOf(method.module, method.definition).filter(({ name }) => /^ld(loc|arg)a/.test(name));
    this.addressed = new Set(taken.map((each) => `${each.name.slice(2, 5)} ${variableOf(each)}`));
  }

  argument(index: number): Operand {
    const { method, frame } = this;
    const { definition, owner } = method;
    const position = index - (definition.isStatic ? 0 : 1);
    const isFixed = !this.addressed.has(`arg ${index}`);
    if (position < 0) {
      const read = frame && (() => receiverOf(this.overlay, frame) as Value);
      const self = this.ofRole({ kind: 'receiver', name: 'this' }, { type: owner, read, isFixed: !owner.isValueType });
      return owner.isValueType ? addressOf(self) : self;
    }
    const type = method.parameterTypes[position];
    const name = definition.parameters[position]?.name;
    const role =
      type && isClosureParameter(type) ? ({ kind: 'closure', name: '' } as const) : name ? roleOf(name) : undefined;
    return this.inSlot(position, type, role, isFixed);
  }

  local(index: number, at: IlOffset): Operand {
    const { method } = this;
    const signature = method.body?.locals[index];
    const variable = scopesAt(method, at)
      .flatMap(({ variables }) => variables)
      .find(({ slot }) => slot === index);
    const role = variable && roleOf(variable.name);
    const position = method.definition.signature.parameters.length + index;
    const found = this.inSlot(
      position,
      signature && method.resolve(signature),
      role,
      !this.addressed.has(`loc ${index}`),
    );
    return role ? found : { ...found, temporary: `local ${index}` };
  }

  field(owner: Operand, field: Field): Operand {
    const { read, isStale } = owner;
    const found = { type: field.type, isStale, read: read && (() => read().at(field.owner).fieldOf(field)) };
    if (!owner.isHolder) return { ...found, text: this.memberText(owner, sourceFieldName(field.name)) };
    const role = roleOf(sourceFieldName(field.name));
    return role ? this.ofRole(role, found) : { ...found, temporary: field.name };
  }

  staticField(field: Field): Operand {
    const { frame } = this;
    const read = frame && (() => staticValue(this.overlay, field, frame));
    return { type: field.type, read, text: this.staticText(field.owner, sourceFieldName(field.name)) };
  }

  memberText(owner: Operand, name: string): string | undefined {
    const before = receiverText(owner);
    if (before === undefined || /^[<$]/.test(name)) return undefined;
    return before === 'this' && !this.isHidden(name) ? name : `${before}.${name}`;
  }

  staticText(owner: NamedType, name: string): string | undefined {
    if (/^[<$]/.test(name)) return undefined;
    const isOwn = owner.definition === userType(this.method.definition.owner) && !this.isHidden(name);
    return isOwn ? name : `${spelledName(owner, 'short')}.${name}`;
  }

  private isHidden(name: string): boolean {
    const { module, definition } = this.method;
    this.knownDeclarations ??= new Declarations(this.overlay.target.types, module, definition, this.offset);
    return this.knownDeclarations.originOf(name) !== undefined;
  }

  private ofRole(role: Role | undefined, found: Operand): Operand {
    if (!role || role.kind === 'variable') return { ...found, text: role?.name };
    const isHolder = role.kind !== 'receiver' || (found.type?.kind === 'named' && isCompilers(found.type));
    // Only hand-written IL can call a method on null.
    const isNeverNull = isHolder || attempt(() => found.read?.().isNull) !== true;
    return { ...found, isNeverNull, isHolder, text: isHolder ? undefined : 'this' };
  }

  private inSlot(position: number, type: Type | undefined, role: Role | undefined, isFixed: boolean): Operand {
    const { frame } = this;
    const read = frame && (() => (this.knownSlots ??= slotValues(this.overlay, frame))[position] as Value);
    if (type?.kind !== 'byref') return this.ofRole(role, { type, read, isFixed });
    return addressOf(this.ofRole(role, { type: type.target, read: read && (() => read().dereference()) }));
  }
}
