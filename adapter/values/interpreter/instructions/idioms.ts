// Generic code is full of sequences that the JIT compiler folds away. Each of these gives one step for such a sequence.
// Its later instructions stay as they are, for a branch that leads into it.
import { attempt } from '../../../errors/failure';
import { isComplete, namedPart } from '../../../target/types/type';
import type { Routine, Step } from '../routine';
import type { Slot } from '../slots';
import type { Site } from './site';

function giving(slot: Slot, next: number): Step {
  return (activation) => {
    activation.push(slot);
    activation.next = next;
  };
}

function callsOnType(site: Site | undefined, name: string): boolean {
  if (site?.instruction.name !== 'call' && site?.instruction.name !== 'callvirt') return false;
  const method = attempt(() => site.callee.method);
  return method?.definition.name === name && method.owner.isCore && method.owner.fullName === 'System.Type';
}

/** `typeof(T) == typeof(int)`, and `typeof(T).IsValueType`. `site` is the token of a type. */
export function typeTest(site: Site): Step | undefined {
  const { type, index } = site;
  if (!isComplete(type) || !callsOnType(site.after(1), 'GetTypeFromHandle')) return undefined;
  const third = site.after(2);
  if (callsOnType(third, 'get_IsValueType')) return giving(Number(namedPart(type)?.isValueType ?? false), index + 3);
  if (third?.instruction.name !== 'ldtoken' || !third.isOfType || !callsOnType(site.after(3), 'GetTypeFromHandle')) {
    return undefined;
  }
  const asksEqual = callsOnType(site.after(4), 'op_Equality');
  if ((!asksEqual && !callsOnType(site.after(4), 'op_Inequality')) || !isComplete(third.type)) return undefined;
  return giving(Number((type === third.type) === asksEqual), index + 5);
}

/** `value != null`, and `(int)(object)value`, for a `box` of a struct. */
export function needlessBox(site: Site): Step | undefined {
  const type = namedPart(site.type);
  const next = site.after(1);
  if (!type?.isValueType || type.nullableOf || !next) return undefined;
  const { name } = next.instruction;
  const isUnboxed = name === 'unbox.any' && next.type === type;
  if (!isUnboxed && !/^br(true|false)/.test(name)) return undefined;
  const destination = name.startsWith('brtrue') ? next.destination : site.index + 2;
  const { storage } = site;
  return (activation) => {
    const slot = activation.pop();
    if (isUnboxed) activation.push(storage.fit(slot));
    activation.next = destination;
  };
}

/** The instruction of a getter that does nothing but load a field of its object. */
export function fieldBehind(site: Site, callee: Routine): Site | undefined {
  const { intrinsic, isSynchronized, initialisesOwner, argumentCount, method } = callee;
  if (intrinsic || isSynchronized || initialisesOwner || argumentCount !== 1 || method.definition.isStatic)
    return undefined;
  const { code } = callee;
  const isPlain = code?.instructions.map(({ name }) => name).join() === 'ldarg.0,ldfld,ret';
  const load = isPlain ? site.within(callee, code, 1) : undefined;
  return load?.field.type === method.returnType && !site.target.layouts.isAdded(load.field) ? load : undefined;
}
