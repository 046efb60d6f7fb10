import { Failure } from './failure';

export const heapLayoutUnknown = (version: number | string): Failure =>
  new Failure(
    'environment',
    `Sharpstep does not know where .NET ${version} keeps an object's references. Update Sharpstep.`,
  );

export const noSuchHeapType = (name: string, similar: readonly string[]): Failure =>
  new Failure(
    'user',
    `The heap has no object of a type named '${name}'.${similar.length > 0 ? ` It has ${similar.join('; ')}.` : ''}`,
  );

export const ambiguousHeapType = (name: string, candidates: readonly string[]): Failure =>
  new Failure('user', `'${name}' could mean ${candidates.join(' or ')}. Write the one you mean in full.`);

export const notOnHeap = (name: string): Failure =>
  new Failure(
    'user',
    `'${name}' is no object of the program's: it is null, a struct, or made by being evaluated. Choose a variable that refers to one.`,
  );

export const nothingToFind = (): Failure =>
  new Failure('user', 'Give a "type", an "expression", or the "variablesReference" of a variable.');

export const objectGone = (): Failure =>
  new Failure('program', 'The object has been collected since it was counted. Ask for the heap again.');

export const heapNotes = {
  counting: 'Counting objects',
  listing: 'Finding objects',
  searching: 'Finding paths from roots',
  thatReference: 'that row',
  runtime: 'the runtime',
  handle: 'a GC handle',
  pinnedHandle: 'a pinning GC handle',
  threadStatics: 'the thread statics',
  dependent: 'its value in a ConditionalWeakTable',
  aKey: 'a key',
  anItem: 'an item',
  stackOf: (threadId: number): string => `the stack of thread ${threadId}`,
  variableIn: (name: string, method: string): string => `${name} in ${method}`,
  temporaryOf: (method: string): string => `a temporary of ${method}`,
  awaitedBy: (method: string): string => `what ${method} awaits`,
  cachedIn: (type: string): string => `a delegate that ${type} caches`,
  onThread: (field: string, thread: string): string => `${field} on ${thread}`,
  fieldOf: (type: string): string => `a field of ${type}`,
  skipped: (count: number): string => `${count} more steps`,
};
