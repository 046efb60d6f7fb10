import { Declined } from './expressions';
import { Failure } from './failure';

export const notAssignable = (what: string): Failure =>
  new Declined(`'${what}' cannot be assigned: it is not a variable, a field, an item or a settable property.`);

export const readOnlyRow = (name: string): Failure => new Failure('user', `'${name}' is read-only.`);

export const noSetter = (name: string): Failure =>
  new Declined(`'${name}' is read-only: it has no setter. Set the field behind it instead.`);

export const notInProgram = (what: string): Failure =>
  new Declined(
    `'${what}' cannot be assigned: it is a constant or a copy. ` +
      'Assign the variable or the property that it comes from.',
  );

export const keptByOptimizedCode = (what: string): Failure =>
  new Failure(
    'program',
    `'${what}' cannot be assigned: optimized code may keep it in a register, or rely on its value. A Debug build allows it.`,
  );

export const arrayTypeMismatch = (array: string, given: string): Failure =>
  new Declined(`The array is a ${array} and cannot hold a ${given} (ArrayTypeMismatchException).`);
