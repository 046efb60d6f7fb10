// An editor draws an exception's description and its stack text, and none of its inner exceptions. So both tell of those.
import { summary } from '../../values/exception';
import type { ExceptionDetails } from './details';

const mostCauses = 10;
const longestMessage = 500;

function* causesOf({ innerException }: ExceptionDetails, depth = 0): Generator<[ExceptionDetails, number]> {
  for (const cause of innerException) {
    yield [cause, depth];
    // A plain chain stays flush, and the members of an aggregate are set in.
    yield* causesOf(cause, depth + Number(innerException.length > 1));
  }
}

export function withCauses(details: ExceptionDetails): {
  description: string | undefined;
  stackTrace: string | undefined;
} {
  const { message, stackTrace } = details;
  const causes = [...causesOf(details)];
  if (causes.length === 0) return { description: message, stackTrace };
  // The last of a long chain is the one that tells most.
  const shown = causes.length > mostCauses ? [...causes.slice(0, mostCauses - 1), ...causes.slice(-1)] : causes;
  const lines = shown.map(([{ fullTypeName, message = '' }, depth]) => {
    const text = message.length > longestMessage ? `${message.slice(0, longestMessage)}…` : message;
    return `${'  '.repeat(depth)} ---> ${summary(fullTypeName, text)}`;
  });
  if (causes.length > mostCauses) lines.splice(-1, 0, ` ---> ${causes.length - mostCauses} more, under $exception`);
  // The outermost one's frames come last, as the call stack shows them too.
  const traces = [...shown.map(([cause]) => cause), details].flatMap((each) =>
    each.stackTrace ? [`The ${each === details ? 'outer' : 'inner'} ${each.typeName}:`, each.stackTrace] : [],
  );
  return {
    description: [message, ...lines].filter(Boolean).join('\n'),
    stackTrace: traces.join('\n') || undefined,
  };
}
