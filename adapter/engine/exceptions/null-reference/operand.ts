import { attempt } from '../../../errors/failure';
import type { Type } from '../../../target/types/type';
import type { Value } from '../../../values/value';

/** What is known of one value on the IL's evaluation stack. */
export interface Operand {
  /** As C# would name it. */
  readonly text?: string;
  /** Where it has to be written otherwise before a dot, as a cast has. */
  readonly asReceiver?: string;
  /** The result of a method, which is not there to be looked at again. */
  readonly isResult?: boolean;
  readonly type?: Type;
  /** Finds it as memory has it now. */
  readonly read?: () => Value;
  /** The program has changed something since it loaded this, so memory may no longer tell. */
  readonly isStale?: boolean;
  /** A local or an argument that no call can change. */
  readonly isFixed?: boolean;
  readonly isNeverNull?: boolean;
  readonly integer?: number;
  /** For a comparison: its outcome, going by memory. */
  readonly truth?: boolean;
  /** For a managed pointer: what it leads to. */
  readonly referent?: Operand;
  /** A closure, a state machine or a query's row. Its fields are the user's variables. */
  readonly isHolder?: boolean;
  /** For the place of one of the compiler's temporaries: tells it from the others. */
  readonly temporary?: string;
}

export const unknown: Operand = {};
export const neverNull: Operand = { isNeverNull: true };

export const addressOf = (referent: Operand): Operand => ({ referent, isNeverNull: true });

/** A struct is passed by address to its own members. */
export const plain = (operand: Operand): Operand => operand.referent ?? operand;

export const receiverText = ({ text, asReceiver }: Operand): string | undefined => asReceiver ?? text;

export const currentValue = ({ read, isStale }: Operand): Value | undefined =>
  read && !isStale ? attempt(read) : undefined;

/** Nothing where that cannot be told. */
export function isNull(operand: Operand): boolean | undefined {
  return operand.isNeverNull ? false : attempt(() => currentValue(operand)?.isNull);
}

export function numberOf(operand: Operand): number | undefined {
  return operand.integer ?? attempt(() => currentValue(operand)?.number());
}

/** Whether a branch takes it for true. */
export function truthOf(operand: Operand): boolean | undefined {
  if (operand.truth !== undefined) return operand.isStale ? undefined : operand.truth;
  const number = numberOf(operand);
  if (number !== undefined) return number !== 0;
  const isReference = operand.type?.kind === 'array' || (operand.type?.kind === 'named' && !operand.type.isValueType);
  const isAbsent = isReference ? isNull(operand) : undefined;
  return isAbsent === undefined ? undefined : !isAbsent;
}

/** After the program has changed something. `isLocal` is set where that may have been any local. */
export function aged(operand: Operand, isLocal: boolean): Operand {
  if (operand.referent) return { ...operand, referent: aged(operand.referent, isLocal) };
  return operand.isFixed && !isLocal ? operand : { ...operand, isStale: true };
}

/** After an assignment, a text that mentions its target names something else. */
export function renamedBy(operand: Operand, assigned: string): Operand {
  if (operand.referent) return { ...operand, referent: renamedBy(operand.referent, assigned) };
  const last = /[\p{L}\p{N}_]+$/u.exec(assigned)?.[0];
  const isAffected = last && operand.text?.split(/[^\p{L}\p{N}_]+/u).includes(last);
  return isAffected ? { ...operand, text: undefined, asReceiver: undefined } : operand;
}

/** What is true of the value whichever branch it came from. */
export function either(one: Operand, other: Operand): Operand {
  if (one === other) return one;
  if (one.referent && other.referent) return addressOf(either(one.referent, other.referent));
  const isNeverNull = one.isNeverNull && other.isNeverNull;
  if (one.text === undefined || one.text !== other.text)
    return { isNeverNull, type: one.type === other.type ? one.type : undefined };
  return { ...one, isNeverNull, isStale: one.isStale || other.isStale };
}

const longestArgument = 40;

/** An argument or an index. */
export function argumentText(operand: Operand, type?: Type): string | undefined {
  const { text, integer } = plain(operand);
  // A constant has the same instruction whether it is a number, a `bool`, a `char` or an enum.
  const isNumber = !type || (type.kind === 'named' && (type.primitive === 'int' || type.primitive === 'long'));
  const shown = integer === undefined ? text : isNumber ? String(integer) : undefined;
  return shown !== undefined && shown.length <= longestArgument ? shown : undefined;
}
