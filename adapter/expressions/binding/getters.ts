/** Properties. A getter that only returns a field is read from memory. Any other goes to the invoker. */
import { decodeInstructions } from '../../metadata/instructions';
import type { MethodDef } from '../../metadata/definitions';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import type { Field, Method } from '../../target/types/type';
import { derived } from './derivation';
import { invoke, readReceiver, type Receiver } from './methods';
import { lazily, type Operand, presence, type Site } from './operand';
import { isCoreType, isString } from './simple-values';
import { unwrapped } from './standard-conversions';

/** `return field;`, as a release build compiles it and as a debug build does. */
const RETURNS_FIELD = /^(nop )?(ldarg\.0 ldfld|ldsfld) (stloc\.0 br\.s ldloc\.0 )?ret$/;
const LONGEST_SUCH_BODY = 12;

const returnedTokens = new WeakMap<MethodDef, Token | undefined>();

export function readProperty(site: Site, getter: Method, receiver: Receiver | undefined, property: Token): Operand {
  const { scope, text } = site;
  const { owner, definition, returnType } = getter;
  if (owner.nullableOf && receiver) {
    if (definition.name === 'get_HasValue') return presence(site, receiver);
    return unwrapped({ ...receiver, text });
  }
  if (definition.name === 'get_Length' && (isString(owner) || isCoreType(owner, 'System.Array'))) {
    const read = () => scope.overlay.scalar(returnType, readReceiver(site, receiver).actual.length);
    return derived(lazily(text, returnType, read), receiver && { kind: 'length', of: receiver });
  }
  const mayBeOverridden = definition.isOverridable && !receiver?.isBase;
  const field = mayBeOverridden ? undefined : returnedField(getter);
  if (field?.type !== returnType) return invoke(site, getter, receiver, [], property);
  const operand = lazily(text, returnType, () =>
    field.definition.isStatic ? scope.readStatic(field) : readReceiver(site, receiver).fieldOf(field),
  );
  return { ...operand, origin: { kind: 'call', method: getter, receiver, args: [] } };
}

export function returnedField(getter: Method): Field | undefined {
  if (!returnedTokens.has(getter.definition)) returnedTokens.set(getter.definition, returnedToken(getter));
  const token = returnedTokens.get(getter.definition);
  if (token === undefined) return undefined;
  if (tableOf(token) === Table.Field) return getter.owner.fields.find((field) => field.definition.token === token);
  // A generic type names even its own fields by reference.
  const { parent, name } = getter.module.metadata.memberRef(token);
  return getter.resolve(parent) === getter.owner ? getter.owner.findField(name) : undefined;
}

function returnedToken({ body }: Method): Token | undefined {
  const instructions = body && body.il.length <= LONGEST_SUCH_BODY ? decodeInstructions(body.il) : [];
  if (!RETURNS_FIELD.test(instructions.map(({ name }) => name).join(' '))) return undefined;
  if (instructions.some(({ name, operand, next }) => name === 'br.s' && operand !== next)) return undefined;
  return instructions.find(({ name }) => name.endsWith('fld'))?.operand as Token | undefined;
}
