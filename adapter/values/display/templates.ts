// The strings of a `DebuggerDisplay`: text, with expressions in braces.
import { Unsupported } from '../../errors/expressions';
import { attempt, Failure } from '../../errors/failure';
import { Thrown, Unfinished } from '../../errors/interpreter';
import { braced } from '../text/braces';
import type { Value } from '../value';
import type { Advice } from './attributes';
import { failureText } from './failure-text';
import { ellipsis, type Writer } from './view';

export type TemplatePart = string | { expression: string };

export type Part = 'Name' | 'Type';

const holeToken = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[{}]/g;

/** The index of the brace that closes a hole, passing over literals and inner braces. */
function holeEnd(template: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of template.slice(start).matchAll(holeToken)) {
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) return start + index;
  }
  return undefined;
}

export function parseTemplate(template: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let text = '';
  for (let at = 0; at < template.length; at++) {
    const end = template[at] === '{' ? holeEnd(template, at) : undefined;
    if (end === undefined) {
      if (template[at] === '\\' && /[{}\\]/.test(template.charAt(at + 1))) at++;
      text += template.charAt(at);
      continue;
    }
    // `nse` asks for no side effects, and there never are any.
    parts.push(text, { expression: template.slice(at + 1, end).replace(/,\s*nse\b/, '') });
    [text, at] = ['', end];
  }
  return [...parts, text].filter((part) => part !== '');
}

function holeText(
  expression: string,
  receiver: Value | undefined,
  { owner }: Advice,
  writer: Writer,
): string | Failure {
  if (writer.isSpent()) return ellipsis;
  try {
    const { value, format } = writer.readDisplay(expression, receiver, owner);
    // A value that cannot be read says why here, where `inner` would only mark it.
    value.place.read(0);
    return writer.inner(value, format);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** A mistake in the template is shown. So is an exception, unless it would look like the whole value. */
const spoils = (failure: Failure, isAlone: boolean): boolean =>
  failure instanceof Unfinished || failure instanceof Unsupported || (isAlone && failure instanceof Thrown);

/** Fills in the attribute's value, or its `Name` or `Type`. Nothing where it has none, or it cannot be filled in. */
export function displayText(value: Value | undefined, advice: Advice, writer: Writer, part?: Part): string | undefined {
  const template = attempt(() => (part ? advice.attribute.named.get(part) : advice.attribute.arguments[0]));
  if (typeof template !== 'string' || template === '') return undefined;
  const pieces = parseTemplate(template);
  let text = '';
  for (const piece of pieces) {
    const filled = typeof piece === 'string' ? piece : holeText(piece.expression, value, advice, writer);
    if (filled instanceof Failure && spoils(filled, pieces.length === 1)) return undefined;
    if (filled instanceof Failure) text += failureText(filled);
    else text += typeof piece !== 'string' && /= ?$/.test(text) ? braced(filled) : filled;
  }
  return text;
}
