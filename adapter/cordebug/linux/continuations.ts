// How runtime-async code hands a continuation over in registers.
import type { Address } from '../addon';
import type { Register, Registers } from './registers';

const integers = Array.from({ length: 16 }, (_, index): Register => ({ bank: 'integer', index }));
const rcx: Register = { bank: 'integer', index: 1 };

/** At the epilogue of a runtime-async method: its continuation if it is suspending, and 0 if it has its result. */
export const returnedContinuation = (registers: Registers): Address => registers.addressIn(rcx);

/** A continuation is passed after a method's hidden arguments, and so in any of several registers. */
export const isInRegister = (registers: Registers, object: Address): boolean =>
  integers.some((register) => registers.addressIn(register) === object);
