import { Failure } from './failure';

export const noException = (threadId: number): Failure =>
  new Failure('user', `Thread ${threadId} is not throwing or handling an exception.`);

export const unknownFilter = (id: string, known: readonly string[]): Failure =>
  new Failure('user', `There is no exception filter "${id}". The filters are ${known.join(' and ')}.`);

export const badExceptionCondition = (text: string): Failure =>
  new Failure(
    'user',
    `"${text}" is not the name of a type. List exception types with commas between them, and put ! before those to ignore.`,
  );

export const nullReferenceNote = (expression: string, isResult: boolean): string =>
  `${expression} ${isResult ? 'returned' : 'is'} null.`;
