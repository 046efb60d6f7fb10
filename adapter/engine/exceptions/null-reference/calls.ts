// What a call gives, and whether it can have changed anything.
import { attempt } from '../../../errors/failure';
import type { Token } from '../../../metadata/tokens';
import { memberName } from '../../../target/generated-names';
import { instructionsOf } from '../../../target/instructions';
import { isClosureParameter } from '../../../target/method-names';
import { resolveVirtual } from '../../../target/types/dispatch';
import { resolveField } from '../../../target/types/members';
import type { Field, Method } from '../../../target/types/type';
import type { Types } from '../../../target/types/types';
import type { Value } from '../../../values/value';
import { addressOf, argumentText, currentValue, numberOf, type Operand, plain, receiverText } from './operand';
import type { Places } from './places';

export interface Call {
  method: Method;
  /** Nothing for a static method. */
  receiver: Operand | undefined;
  args: Operand[];
  isVirtual: boolean;
}

const extensionAttribute = 'System.Runtime.CompilerServices.ExtensionAttribute';
const list = 'System.Collections.Generic.List`1';

/** The field of a getter that does nothing but return it. A Debug build passes it through a local. */
function fieldReturnedBy(types: Types, getter: Method): Field | undefined {
  const code = instructionsOf(getter.module, getter.definition).filter(({ name }) => name !== 'nop');
  const shape = code.map(({ name }) => name).join(' ');
  const load = code.find(({ name }) => name.endsWith('fld'));
  const isPlain = /^(ldarg\.0 ldfld|ldsfld) (stloc\.0 br\.s ldloc\.0 )?ret$/.test(shape);
  return load && isPlain ? resolveField(types, load.operand as Token, getter) : undefined;
}

function listOf(args: readonly Operand[], method: Method, from: number): string {
  const texts = method.parameterTypes.flatMap((type, index) =>
    index < from || isClosureParameter(type) ? [] : [argumentText(args[index] ?? {}, type)],
  );
  return texts.includes(undefined) ? '…' : texts.join(', ');
}

function nameOf(places: Places, { method, receiver, args }: Call): Pick<Operand, 'text' | 'isResult'> {
  const { definition, owner, module } = method;
  const self = receiver && plain(receiver);
  const member = (name: string): string | undefined => {
    if (!self) return places.staticText(owner, name);
    // A query's row has a property for each range variable.
    return self.isHolder ? (name.startsWith('<') ? undefined : name) : places.memberText(self, name);
  };
  const after = (text: string | undefined, rest: string): string | undefined => text && text + rest;

  const property = definition.isSpecialName ? /^get_(.+)/.exec(definition.name)?.[1] : undefined;
  if (property)
    return {
      text: args.length > 0 ? after(self && receiverText(self), `[${listOf(args, method, 0)}]`) : member(property),
    };
  const [first] = args;
  if (first && module.metadata.attribute(definition.token, extensionAttribute))
    return {
      text: after(receiverText(plain(first)), `.${definition.name}(${listOf(args, method, 1)})`),
      isResult: true,
    };
  const isDelegate = definition.name === 'Invoke' && owner.base?.fullName === 'System.MulticastDelegate';
  const name = isDelegate ? self && receiverText(self) : (memberName(definition.name).inner ?? member(definition.name));
  return { text: definition.isSpecialName ? undefined : after(name, `(${listOf(args, method, 0)})`), isResult: true };
}

/** For a call that changes nothing: how its result is read, if it can be. */
function readingOf(types: Types, places: Places, { method, receiver, args, isVirtual }: Call): Operand | undefined {
  const self = receiver && plain(receiver);
  const { name } = method.definition;
  if (!name.startsWith('get_')) return undefined;
  const [index] = args;
  if (self && index && method.owner.fullName === list) {
    const [{ read, isStale }, at] = [self, numberOf(index)];
    return read && at !== undefined ? { read: () => read().field('_items').element(at), isStale } : {};
  }
  if (method.owner.primitive === 'string') return {};
  const isOpen = isVirtual && method.definition.isVirtual;
  const actual: Value | undefined = isOpen && self ? attempt(() => currentValue(self)?.actual) : undefined;
  if (isOpen && actual?.isNull !== false) return undefined;
  const field = attempt(() => fieldReturnedBy(types, actual ? resolveVirtual(types, method, actual.type) : method));
  if (!field) return undefined;
  if (field.definition.isStatic) return { read: places.staticField(field).read };
  const { read, isStale } = self ?? {};
  return { read: read && (() => read().actual.fieldOf(field)), isStale };
}

export function resultOf(types: Types, places: Places, call: Call): { result: Operand; isPure: boolean } {
  const reading = readingOf(types, places, call);
  const type = call.method.returnType;
  const isRow = call.receiver?.isHolder && call.method.definition.name.includes('TransparentIdentifier');
  const value = { ...reading, ...nameOf(places, call), ...(isRow && { isHolder: true, isNeverNull: true }) };
  const result = type.kind === 'byref' ? addressOf({ ...value, type: type.target }) : { ...value, type };
  return { result, isPure: reading !== undefined };
}
