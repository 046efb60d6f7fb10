// What a C# file's text says about one name in it, where a PDB says nothing: it has no record of the types around a
// line, of declarations that have no code, or of the lambdas that become expression trees. Brackets and the neighbouring
// tokens tell enough, and a parser would cost the debugger's process more than all else that it loads.
import { comparePoints, type Point } from '../../../target/sequence-points';

interface Token extends Point {
  text: string;
  /** The indices of the bracket around it, and for an opening bracket, of the closing one. */
  opener: number | undefined;
  closer?: number;
}

export type Role =
  /** The name in the declaration of a field, a property or an event. */
  | 'member'
  /** The name in the declaration of a local or a parameter. */
  | 'variable'
  /** A member of some other object, an argument's name or a label. */
  | 'foreign'
  | 'use';

export const identifier = /[\p{L}_][\p{L}\p{N}_]*/gu;

const comment = String.raw`//.*|/\*[^]*?\*/|^[ \t]*#.*`;
const literal = String.raw`("{3,})[^]*?\1|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'`;
const tokenPattern = new RegExp(String.raw`${comment}|${literal}|@?${identifier.source}|\d\w*|[=!<>]=|=>|::|\S`, 'gmu');
const isName = (text = ''): boolean => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(text);

/** A name after one of these is used. After any other word, that word is its type. */
const beforeUses = new Set(
  `return throw await new case is as in out ref else do when and or not with switch goto using lock yield
   select where orderby group by on equals`.split(/\s+/),
);
const typeKeywords = new Set(['class', 'struct', 'record', 'interface', 'enum']);
const queryKeywords = new Set(['from', 'let', 'join', 'into']);

function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  const open: number[] = [];
  let [line, lineStart] = [1, 0];
  const text = source.replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n');
  let lineEnd = text.indexOf('\n');
  for (const { 0: found, index } of text.matchAll(tokenPattern)) {
    for (; lineEnd >= 0 && lineEnd < index; line++) lineEnd = text.indexOf('\n', (lineStart = lineEnd + 1));
    if (/^(\/[/*]|\s*#)/.test(found)) continue;
    const closed = /^[)\]}]$/.test(found) ? tokens[open.pop() ?? -1] : undefined;
    if (closed) closed.closer = tokens.length;
    tokens.push({ text: found.replace(/^@/, ''), line, column: index - lineStart + 1, opener: open.at(-1) });
    if (/^[([{]$/.test(found)) open.push(tokens.length - 1);
  }
  return tokens;
}

export class SourceContext {
  private readonly tokens: Token[];
  /** Of the token at the place. Within an interpolated string, that is the string. */
  private readonly index: number;

  constructor(source: string, place: Point) {
    this.tokens = tokensOf(source);
    this.index = this.tokens.findLastIndex((token) => comparePoints(token, place) <= 0);
  }

  /** The innermost type around the place, as metadata names it. */
  get typeName(): string | undefined {
    const namespaces: string[] = [];
    const types: string[] = [];
    for (const opener of this.openers(this.index)) {
      const type = this.typeOpenedBy(opener);
      if (type) types.unshift(type);
      else if (this.text(opener) === '{') namespaces.unshift(...this.namespaceEndingAt(opener));
    }
    const first = this.tokens.findIndex(({ text }) => text === 'namespace');
    const end = this.tokens.findIndex(({ text }, index) => index > first && /^[;{]$/.test(text));
    if (first >= 0 && this.text(end) === ';') namespaces.unshift(...this.namespaceEndingAt(end));
    return types.length > 0 ? [...namespaces, types.join('+')].join('.') : undefined;
  }

  get role(): Role {
    const { index } = this;
    const [previous, next] = [this.text(index - 1), this.text(index + 1)];
    if (!isName(this.text(index))) return 'use';
    const opener = this.tokens[index]?.opener;
    const startsItem = /^[({,]$/.test(previous);
    if (previous === '.' && this.text(index - 2) !== '.') return 'foreign';
    if (startsItem && next === ':') return 'foreign';
    if (opener !== undefined && this.typeOpenedBy(opener)) {
      const header = this.siblingsBefore(index, /^[;}]$/).map((each) => this.text(each));
      const isInCode = header.includes('=>') || (header.includes('=') && !(previous === ',' && /^[=,;]$/.test(next)));
      if (!isInCode) return /^([=,;{}]|=>)$/.test(next) ? 'member' : 'foreign';
    }
    if (startsItem && next === '=' && this.isInitializer(opener)) return 'foreign';
    if (startsItem && next === '.' && this.isPatternPath(index)) return 'foreign';
    return this.declares(index) ? 'variable' : 'use';
  }

  /** The extent of the body of the innermost lambda around the place that has a parameter of this name. */
  lambdaWith(name: string): { start: Point; end: Point } | undefined {
    const [first, last] = this.member;
    for (let arrow = last; arrow > first; arrow--) {
      const start = this.tokens[arrow];
      if (start?.text !== '=>') continue;
      const list = this.text(arrow - 1) === ')' ? this.siblingsBefore(arrow, /^\($/, true).at(-1) : arrow - 1;
      if (list === undefined || list > this.index) continue;
      const names = this.tokens.slice(list, arrow).map(({ text }) => text);
      const after = this.tokens.findIndex(
        ({ text, opener }, at) =>
          at > arrow && (at === this.closerAround(arrow) || (opener === start.opener && /^[;,]$/.test(text))),
      );
      const end = this.tokens[after];
      if (end && after > this.index && names.includes(name)) return { start, end };
    }
    return undefined;
  }

  /** Whether the member around the place has a query's range variable of this name, or with `anyLocal`, any local. */
  hasVariable(name: string, anyLocal: boolean): boolean {
    const [first, last] = this.member;
    return this.tokens.some(({ text }, at) => {
      if (at < first || at > last || text !== name) return false;
      const isRange =
        queryKeywords.has(this.text(at - 1)) || (queryKeywords.has(this.text(at - 2)) && this.text(at + 1) === 'in');
      return isRange || (anyLocal && this.declares(at));
    });
  }

  /** Whether a statement or a member ends between the place and this later point. */
  endsBefore(point: Point): boolean {
    const between = this.tokens.slice(this.index).filter((token) => comparePoints(token, point) < 0);
    return between.some(({ text }) => text === ';' || text === '}');
  }

  /** Whether the place is in a method's list of parameters, or elsewhere outside all bodies. */
  get isInHeader(): boolean {
    const brace = this.openers(this.index).find((opener) => this.text(opener) === '{');
    return brace !== undefined && this.typeOpenedBy(brace) !== undefined;
  }

  /** The tokens of the member around the place, or of the top-level statements. */
  private get member(): [first: number, last: number] {
    const path = [this.index, ...this.openers(this.index)];
    const level = path.findIndex((_, at) => this.typeOpenedBy(path[at + 1] ?? -1));
    const own = path[level];
    if (own === undefined) return [0, this.tokens.length - 1];
    const { opener } = this.tokens[own] ?? {};
    const last = this.tokens.findIndex(
      (token, at) => at >= own && token.opener === opener && /^[;}]$/.test(token.text),
    );
    const isBody = this.text(own) === '{' || this.text(last) === '}';
    const end = this.tokens.findIndex((token, at) => at >= own && token.opener === opener && token.text === ';');
    const first = this.siblingsBefore(own, /^[;}]$/).at(-1) ?? own;
    // A brace can also close an initializer within an expression body.
    const hasArrow = this.tokens.slice(first, own).some((token) => token.text === '=>' && token.opener === opener);
    return [first, isBody && !hasArrow ? last : end];
  }

  private text(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  private closerAround(index: number): number | undefined {
    return this.tokens[this.tokens[index]?.opener ?? -1]?.closer;
  }

  /** The innermost first. */
  private openers(index: number): number[] {
    const opener = this.tokens[index]?.opener;
    return opener === undefined ? [] : [opener, ...this.openers(opener)];
  }

  /** The nearest first, back to one that `stop` matches. What is within brackets is left out. */
  private siblingsBefore(index: number, stop: RegExp, inclusive = false): number[] {
    const opener = this.tokens[index]?.opener;
    const found: number[] = [];
    for (let at = index - 1; at > (opener ?? -1); at--) {
      if (this.tokens[at]?.opener !== opener) continue;
      if (stop.test(this.text(at))) return inclusive ? [...found, at] : found;
      found.push(at);
    }
    return found;
  }

  private declares(index: number): boolean {
    const previous = this.text(index - 1);
    return isName(previous) && !beforeUses.has(previous);
  }

  private isInitializer(opener: number | undefined): boolean {
    return (
      opener !== undefined &&
      this.text(opener) === '{' &&
      !this.tokens.some((token) => token.opener === opener && token.text === ';')
    );
  }

  /** As `Cart` in `is { Cart.Total: 3 }`. */
  private isPatternPath(index: number): boolean {
    return this.text(index + 1) === '.'
      ? this.isPatternPath(index + 2)
      : this.text(index + 1) === ':' && this.isInitializer(this.tokens[index]?.opener);
  }

  private typeOpenedBy(opener: number): string | undefined {
    if (this.text(opener) !== '{') return undefined;
    const header = this.siblingsBefore(opener, /^[;}]$/)
      .map((at) => this.text(at))
      .reverse();
    const at = header.findIndex(
      (word, index) =>
        typeKeywords.has(word) && isName(header[index + 1]) && !typeKeywords.has(header[index + 1] ?? ''),
    );
    // `record` can name a variable, and `class` is also a constraint.
    if (at < 0 || header.slice(0, at).some((word) => /^[=(:.]/.test(word)) || beforeUses.has(header[at + 1] ?? ''))
      return undefined;
    const [name, ...rest] = header.slice(at + 1);
    const parameters = rest[0] === '<' ? rest.slice(0, rest.indexOf('>')) : [];
    return parameters.length > 0 ? `${name}\`${parameters.filter((word) => word === ',').length + 1}` : name;
  }

  private namespaceEndingAt(end: number): string[] {
    const [keyword, ...words] = this.siblingsBefore(end, /^[;}\]]$/)
      .map((at) => this.text(at))
      .reverse();
    return keyword === 'namespace' ? words.filter(isName) : [];
  }
}
