import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { simpleName } from '../../target/types/names';
import type { Exception } from '../../values/exception';
import type { ModuleParts } from '../modules/parts';
import { nullReferenceOf } from './null-reference/null-reference';
import { stackTraceOf } from './stack-trace';

export interface ExceptionDetails {
  typeName: string;
  fullTypeName: string;
  message: string | undefined;
  /** The expression that gives the object. A failed assertion has none. */
  evaluateName?: string;
  stackTrace?: string;
  innerException: ExceptionDetails[];
}

const deepestCause = 100;
const mostExceptions = 2000;

/** Its own, and for a NullReferenceException, which reference that was. `thrower` is the thread that is throwing it now. */
export function messageOf(target: Target, exception: Exception, thrower?: Thread): string | undefined {
  const note = nullReferenceOf(target, exception, thrower);
  return note ? [exception.message, note].filter(Boolean).join(' ') : exception.message;
}

export function detailsOf(parts: ModuleParts, outermost: Exception, thrower: Thread | undefined): ExceptionDetails {
  let count = 0;
  const describe = (exception: Exception, evaluateName: string, outer: readonly Address[]): ExceptionDetails => {
    const path = [...outer, exception.value.objectAddress];
    const nameOf = (index: number): string =>
      exception.isAggregate
        ? `((System.AggregateException)${evaluateName}).InnerExceptions[${index}]`
        : `${evaluateName}.InnerException`;
    const causes = path.length < deepestCause && ++count < mostExceptions ? exception.causes : [];
    return {
      typeName: simpleName(exception.type.definition),
      fullTypeName: exception.typeName,
      message: messageOf(parts.target, exception),
      evaluateName,
      stackTrace: stackTraceOf(parts, exception, exception === outermost ? thrower : undefined) || undefined,
      innerException: causes.flatMap((cause, index) =>
        path.includes(cause.value.objectAddress) ? [] : [describe(cause, nameOf(index), path)],
      ),
    };
  };
  return describe(outermost, '$exception', []);
}
