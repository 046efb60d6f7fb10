/** Reading what test frameworks write. */

/** A test's full name less what differs between runners: arguments, type arguments, and the sign for a nested class. */
export function plainName(name: string): string {
  let plain = '';
  let depth = 0;
  for (const [token] of name.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|`\d+|./gs)) {
    if (token === '(' || token === '<') depth++;
    else if (token === ')' || token === '>') depth = Math.max(0, depth - 1);
    else if (depth === 0 && !token.startsWith('`')) plain += token === '+' ? '.' : token;
  }
  return plain.trim();
}

interface TraceFrame {
  method: string;
  file?: string;
  line?: number;
}

/** The runtime may translate the words `at`, `in` and `line`, so only the shape of a frame counts. */
export function parseStackTrace(trace: string): TraceFrame[] {
  const frames = trace.matchAll(/^\s*\S+ (\S.*?\))(?: \S+ ((?:[a-zA-Z]:)?[\\/].*):\S+ (\d+)\.?)?\s*$/gm);
  return [...frames].map(([, method = '', file, line]) => (file ? { method, file, line: Number(line) } : { method }));
}

const comparisons = [/^\s*Expected: +(.*)\r?\n\s*(?:Actual|But was): +(.*)$/im, /Expected:<(.*)>\. Actual:<(.*)>\./];

/** The two values of a failed comparison, in the words of xUnit, NUnit or MSTest. */
export function parseComparison(message: string): { expected: string; actual: string } | undefined {
  const [, expected, actual] = comparisons.map((pattern) => pattern.exec(message)).find(Boolean) ?? [];
  return expected === undefined || actual === undefined ? undefined : { expected, actual };
}
