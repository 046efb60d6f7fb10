// prettier-ignore
export const logTokens = [
  'FILEPOS', 'FUNCTION', 'ADDRESS', 'TID', 'PID', 'TNAME', 'PNAME', 'CALLER', 'CALLSTACK', 'TICK', 'HITCOUNT',
] as const;

export type LogToken = (typeof logTokens)[number];

export type LogPart =
  { kind: 'text'; text: string } | { kind: 'expression'; text: string } | { kind: 'token'; name: LogToken };

const literal = /@"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'/y;
const escape = /\\[{}$\\]|\{\{|\}\}/y;
const token = new RegExp(`\\$(?:${logTokens.join('|')})\\b`, 'y');

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/**
 * The index of the brace that closes the one at `start`. Braces in string and character literals do not count.
 * `unclosed` gathers those that are found to have none, so that the text is not searched again for each.
 */
function closingBrace(text: string, start: number, unclosed: Set<number>): number | undefined {
  const open: number[] = [];
  for (let index = start; index < text.length; index += matchAt(literal, text, index)?.length ?? 1) {
    if (unclosed.has(index)) break;
    if (text[index] === '{') open.push(index);
    if (text[index] === '}' && open.pop() === start) return index;
  }
  for (const index of open) unclosed.add(index);
  return undefined;
}

/** `\{`, `\}`, `\$`, `\\`, `{{` and `}}` stand for their last character, and a brace that is never closed for itself. */
export function parseLogMessage(message: string): LogPart[] {
  const parts: LogPart[] = [];
  const unclosed = new Set<number>();
  const addText = (text: string): void => {
    const last = parts.at(-1);
    if (last?.kind === 'text') last.text += text;
    else parts.push({ kind: 'text', text });
  };
  for (let index = 0; index < message.length;) {
    const escaped = matchAt(escape, message, index);
    const name = matchAt(token, message, index);
    const end = !escaped && message[index] === '{' ? closingBrace(message, index, unclosed) : undefined;
    if (end !== undefined) parts.push({ kind: 'expression', text: message.slice(index + 1, end) });
    else if (name) parts.push({ kind: 'token', name: name.slice(1) as LogToken });
    else addText(escaped?.charAt(1) ?? message.charAt(index));
    index = end === undefined ? index + ((escaped ?? name)?.length ?? 1) : end + 1;
  }
  return parts;
}
