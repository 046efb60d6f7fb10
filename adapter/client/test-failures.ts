/** Reading what test frameworks write of a failure. */

export interface TraceFrame {
  method: string;
  file?: string;
  line?: number;
}

export interface TestFailure {
  message: string;
  frames: TraceFrame[];
  /** The two values of a comparison that wanted them to be equal. */
  values?: { expected: string; actual: string };
}

/** The runtime may translate the words `at`, `in` and `line`, so only the shape of a frame counts. */
export function parseStackTrace(trace: string): TraceFrame[] {
  const frames = trace.matchAll(/^\s*\S+ (\S.*?\))(?: \S+ ((?:[a-zA-Z]:)?[\\/].*):\S+ (\d+)\.?)?\s*$/gm);
  return [...frames].map(([, method = '', file, line]) => (file ? { method, file, line: Number(line) } : { method }));
}

const comparisons = [
  // xUnit points at the first difference from a line between the two.
  /^\s*Expected: +(.*)\n(?:\s*[↑↓].*\n)?\s*(?:Actual|But was): +(.*)$/im,
  /Expected:<(.*)>\. Actual:<(.*?)>\./,
];

/** What xUnit and NUnit put after "Expected:" where it is a condition, and no value. */
const condition =
  /^(not|no|some|all|any|exactly|greater|less|in range|same as|instance of|assignable|equivalent to|subset of|superset of|collection|dictionary|property|attribute|String (containing|starting|ending|matching))\b/i;

/** In the words of xUnit, NUnit or MSTest. */
export function parseComparison(message: string): TestFailure['values'] {
  const text = message.replaceAll('\r\n', '\n');
  const [, expected, actual] = comparisons.map((pattern) => pattern.exec(text)).find(Boolean) ?? [];
  if (expected === undefined || actual === undefined || expected === actual) return undefined;
  return condition.test(expected) && !text.includes('Expected:<') ? undefined : { expected, actual };
}

/** How a framework joins the failures of an `Assert.Multiple`: what opens the message, each part of it, and each stack. */
const joinings = [
  {
    opening: /^Assert\.Multiple\(\) Failure/,
    part: /^---- /m,
    stack: /^-+ Inner Stack Trace #\d+ .*$/m,
  },
  { opening: /^Multiple failures or warnings in test:/, part: /^ {2}\d+\) +/m, stack: /^\d+\) /m },
];

/** An editor shows a message's first line beside the code, and Shouldly puts each phrase on a line of its own. */
function asSentence(message: string): string {
  const [, sentence, rest] = /^Shouldly\.ShouldAssertException ?: (.*?)((?:\r?\n){2}.*)?$/s.exec(message) ?? [];
  return sentence === undefined ? message : sentence.replace(/\s*\n\s*/g, ' ') + (rest ?? '');
}

/** One for each assertion that failed, where the framework gives each a stack of its own. */
export function failuresOf(message: string, stackTrace: string): TestFailure[] {
  const joining = joinings.find(({ opening }) => opening.test(message));
  const [parts, stacks] = joining
    ? [message.split(joining.part).slice(1), stackTrace.split(joining.stack).slice(1)]
    : [[], []];
  const failure = (text: string, trace: string): TestFailure => ({
    message: asSentence(text.trim()),
    frames: parseStackTrace(trace),
    values: parseComparison(text),
  });
  if (parts.length > 0 && parts.length === stacks.length)
    return parts.map((part, index) => failure(part, stacks[index] ?? ''));
  // Of several pairs of values, the first would pass for the whole failure's.
  return [{ ...failure(message, stackTrace), ...(joining && { values: undefined }) }];
}
