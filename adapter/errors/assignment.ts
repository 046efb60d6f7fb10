import { Failure } from './failure';

export const notAssignable = (what: string): Failure =>
  new Failure('user', `'${what}' cannot be assigned: it is not a variable, a field, an item or a settable property.`);

export const readOnlyRow = (name: string): Failure => new Failure('user', `'${name}' is read-only.`);

export const noSetter = (name: string): Failure =>
  new Failure('user', `'${name}' is read-only: it has no setter. Set the field behind it instead.`);

export const notInProgram = (what: string): Failure =>
  new Failure(
    'user',
    `'${what}' cannot be assigned: it is a constant or a copy, or optimized code keeps it in a register. ` +
      'Assign the variable or the property that it comes from.',
  );

export const arrayTypeMismatch = (array: string, given: string): Failure =>
  new Failure('user', `The array is a ${array} and cannot hold a ${given} (ArrayTypeMismatchException).`);
