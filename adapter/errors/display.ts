import { Failure } from './failure';
import { Unfinished } from './interpreter';

export const staleReference = (): Failure =>
  new Failure('user', 'This value belongs to an earlier stop, and the program has run since. Ask for it again.');

export const noSuchRow = (name: string): Failure => new Failure('user', `There is no variable named ${name} here.`);

export const valueReplaced = (): Failure =>
  new Failure('program', 'The value has been replaced since it was opened. Open it again.');

export const invalidContents = (type: string): Failure =>
  new Failure('program', `The contents of this ${type} are not valid; it may be half made or corrupt.`);

export const unknownLayout = (type: string): Failure =>
  new Failure('environment', `This runtime lays out ${type} in a way that Sharpstep does not know. See its Raw View.`);

export const notASequence = (type: string): Failure =>
  new Failure('user', `${type} is not a sequence, so it has no results. Leave out the 'results' specifier.`);

export const gaveNoResult = (member: string): Failure => new Failure('program', `${member} gave no result.`);

export const listingCancelled = (): Failure => new Failure('user', 'The request was cancelled.');

export const notAnAddress = (reference: string): Failure =>
  new Failure('user', `'${reference}' is not a memory reference. Give an address such as 0x7f3a10002040.`);

export const outOfTime = (): Unfinished => new Unfinished('the values before it took too long');

export const noSuchItem = (index: number, count: number): Failure =>
  new Failure('program', `There is no item ${index}: the sequence has ${count} (ArgumentOutOfRangeException).`);
