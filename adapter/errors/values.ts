import { Declined } from './expressions';
import { Failure } from './failure';

export const nullReference = (): Failure => new Failure('program', 'The reference is null.');

export const notAnObject = (address: number): Failure =>
  new Failure('program', `There is no valid object at 0x${address.toString(16)}.`);

export const typeNotLoaded = (name: string): Failure =>
  new Failure('program', `The runtime has not loaded the type ${name} yet.`);

export const noSuchField = (type: string, name: string): Failure =>
  new Failure('program', `${type} has no field named ${name}.`);

export const notOfKind = (type: string, kind: string): Failure => new Declined(`${type} is not ${kind}.`);

export const indexOutOfRange = (index: string): Failure =>
  new Failure('program', `The index ${index} is out of range (IndexOutOfRangeException).`);

export const optimizedAway = (): Failure =>
  new Failure('program', 'The value is not available here: it was optimized away. A Debug build keeps it.');

export const notInPlaceYet = (): Failure =>
  new Failure('program', 'The value is not available here: the thread is just entering a handler. Take a step.');

export class NotInitialised extends Failure {}

export const staticNotInitialised = (): Failure =>
  new NotInitialised('program', "Not initialised: the type's static constructor has not run yet.");

export const staticConstructorFailed = (type: string): Failure =>
  new Failure(
    'program',
    `The static constructor of ${type} has failed, so any use throws TypeInitializationException.`,
  );

export const threadStaticUnknown = (version: number): Failure =>
  new Failure('environment', `.NET ${version} does not tell where this thread static of a collectible assembly is.`);

export const noDataAccess = (): Failure =>
  new Failure('environment', 'This version of the runtime does not tell where its thread statics are.');

export const locksUnknown = (): Failure =>
  new Failure('environment', 'This version of the runtime does not tell who holds a lock.');

export const frameGone = (): Failure => new Failure('program', 'The frame is no longer on its stack.');

export const noAddress = (): Failure => new Failure('program', 'The value is in a register and has no address.');

export const outsideValue = (): Failure => new Failure('program', 'The read lies outside the value.');

export const tooLarge = (size: number): Failure =>
  new Failure('program', `A value of ${size} bytes is too large to read; the object may be corrupt.`);

export const cannotKeep = (type: string): Failure =>
  new Failure('program', `A ${type} cannot be kept while the program runs.`);

export const pointerStaticUnknown = (): Failure =>
  new Failure(
    'environment',
    'The runtime does not tell where this pointer is, as it is thread-static or in a collectible assembly.',
  );
