import type { Failure } from '../../errors/failure';
import { Thrown, Unfinished } from '../../errors/interpreter';

/** What stands in place of a value that could not be had. */
export function failureText(failure: Failure): string {
  if (failure instanceof Unfinished) return `<not evaluated: ${failure.reason}>`;
  if (!(failure instanceof Thrown)) return `<${failure.message}>`;
  const { typeName, exceptionMessage } = failure;
  return `<throws ${typeName}${exceptionMessage === undefined ? '' : `: ${exceptionMessage}`}>`;
}
