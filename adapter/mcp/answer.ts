// An answer goes into a model's context, so its size is bounded twice: each tool pages by `pageLength`, and what still
// comes out too long is cut here.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { ellipsis } from '../client/outline';

/** Of the whole result, which holds the answer twice: as an object and as its text. */
const longestResult = 19_500;
export const pageLength = 7000;

export const cut = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '') + ellipsis : text;

export const sizeOf = (value: unknown): number => JSON.stringify(value).length + 1;

/** As many of the first items as fit, and at least one. */
export function firstWithin<T>(items: readonly T[], length = pageLength): T[] {
  let used = 0;
  const end = items.findIndex((item) => (used += sizeOf(item)) > length);
  return items.slice(0, end === -1 ? undefined : Math.max(end, 1));
}

/** An answer's `more`, of those of the notes that apply. */
export const moreOf = (...notes: (string | false | undefined)[]): string | undefined =>
  notes.filter(Boolean).join(' ') || undefined;

/** How to get what comes after a page, if anything does. */
export const nextPage = (what: string, end: number, total = Infinity): string | undefined =>
  end < total
    ? `${Number.isFinite(total) ? `There are ${total}` : 'There may be more'} ${what}: call again with start ${end}.`
    : undefined;

function shortened(value: unknown, longestText: number): unknown {
  if (typeof value === 'string') return cut(value, longestText);
  if (Array.isArray(value))
    return firstWithin(
      value.map((item) => shortened(item, longestText / 2)),
      longestText,
    );
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, shortened(member, longestText)]));
}

function resultOf(answer: object): CallToolResult {
  const text = JSON.stringify(answer);
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) as Record<string, unknown> };
}

export function success(answer: object): CallToolResult {
  let result = resultOf(answer);
  for (let longestText = 4096; sizeOf(result) > longestResult && longestText >= 64; longestText /= 2) {
    const more = 'This answer was cut to fit. Ask for less at a time: one frame, path or page.';
    result = resultOf({ ...(shortened(answer, longestText) as object), more });
  }
  return result;
}

/** The advice is at the end of a message, so a long one loses its middle. */
export function failure(message: string): CallToolResult {
  const text = message.length > pageLength ? `${cut(message, pageLength - 500)}\n${message.slice(-500)}` : message;
  return { content: [{ type: 'text', text }], isError: true };
}
