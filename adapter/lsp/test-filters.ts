/**
 * Filters that choose the same tests under every runner. The only property that all of them know is
 * `FullyQualifiedName`, and they differ in what it holds: NUnit writes arguments into it, as in
 * `Shop.Tests<Int32>(5).Adds(1,2)`, where the others say ``Shop.Tests`1.Adds``. So a name that may have arguments is
 * matched by the pieces around them. No filter holds an escaped `(`: NUnit's adapter would search for the matching `)`
 * until memory runs out. It needs none for a method, whose exact name stands for all its cases.
 */

export interface NamePart {
  /** With the `.` or `+` that joins it to the part before. */
  text: string;
  isGeneric: boolean;
  hasArguments: boolean;
}

const condition = (operator: string, text: string): string =>
  `FullyQualifiedName${operator}${text.replace(/[\\()&|=!~]/g, '\\$&')}`;

function anyOf(filters: string[]): string {
  return filters.join('|');
}

const genericOpenings = ['<', '`'];

const isOpen = ({ isGeneric, hasArguments }: NamePart): boolean => isGeneric || hasArguments;

/** Its own tests, those that it inherits, and those of its nested classes. */
export function classFilter(parts: NamePart[], hasNested: boolean): string {
  return piecewise(parts, hasNested ? ['.', '+'] : ['.']);
}

export function methodFilter(classParts: NamePart[], method: NamePart): string {
  const parts = [...classParts, method];
  if (classParts.some(isOpen)) return piecewise(parts, ['']);
  const name = parts.map(({ text }) => text).join('');
  const openings = method.isGeneric ? genericOpenings : [];
  return anyOf([condition('=', name), ...openings.map((opening) => condition('~', name + opening))]);
}

function piecewise(parts: NamePart[], endings: string[]): string {
  const pieces: string[][] = [];
  let text = '';
  for (const part of parts) {
    text += part.text;
    if (!isOpen(part) || (part === parts.at(-1) && endings.includes(''))) continue;
    pieces.push(part.hasArguments ? [text] : [...genericOpenings, '.'].map((opening) => text + opening));
    text = '';
  }
  if (text) pieces.push(endings.map((ending) => text + ending));
  const alternatives = pieces.map((piece) => anyOf(piece.map((fragment) => condition('~', fragment))));
  return alternatives.map((filter) => (pieces.length > 1 && filter.includes('|') ? `(${filter})` : filter)).join('&');
}
