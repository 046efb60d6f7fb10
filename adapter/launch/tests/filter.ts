/** VSTest's filter syntax, for the runners that do not have it: their tests are listed, and chosen here. */
import { malformedFilter } from '../../errors/test-runs';
import { platform } from '../../platform';

/** A test, as far as a filter can ask about it. */
export interface FilterableTest {
  className: string;
  method: string;
  displayName: string;
  traits: [name: string, value: string][];
}

/** A runner is given its filter as one argument. */
const longestFilter = platform.processes.longestArgument;
const deepestNesting = 100;

type Predicate = (test: FilterableTest) => boolean;

export interface TestFilter {
  text: string;
  matches: Predicate;
}

/** Nothing, for a blank filter. */
export function parseFilter(text: string): TestFilter | undefined {
  if (!text.trim()) return undefined;
  if (text.length > longestFilter) throw malformedFilter(text, `is longer than ${longestFilter} characters`);
  const parser = new FilterParser(text);
  // On a command line, a word with such a start would be an option or a file of options.
  return { text: /^[-@]/.test(text) ? `(${text})` : text, matches: parser.whole() };
}

/** The tests that pass all of these, in the form that VSTest gives to the filters of a settings file and a command line. */
export function allOf(...filters: (TestFilter | undefined)[]): TestFilter | undefined {
  const given = filters.filter((filter) => filter !== undefined);
  return given.length > 1 ? parseFilter(given.map(({ text }) => `(${text})`).join('&')) : given[0];
}

/** The tests that have one of these full names, or one of `parts` in theirs. */
export function exactFilter(names: string[], parts: string[] = []): TestFilter | undefined {
  const conditionsOf = (operator: string, values: string[]): string[] =>
    [...new Set(values)].map((value) => `FullyQualifiedName${operator}${value.replace(/[\\()&|=!~]/g, '\\$&')}`);
  const conditions = [...conditionsOf('=', names), ...conditionsOf('~', parts)];
  return parseFilter(conditions.join('|') || 'FullyQualifiedName=None');
}

class FilterParser {
  private readonly tokens: string[];
  private depth = 0;

  constructor(private readonly text: string) {
    const tokens = text.match(/[()&|]|(?:\\.?|[^\\()&|])+/gs) ?? [];
    this.tokens = tokens.map((token) => token.trim()).filter(Boolean);
  }

  whole(): Predicate {
    const predicate = this.alternatives();
    if (this.tokens.length > 0) throw malformedFilter(this.text, `has an unexpected "${this.tokens[0]}"`);
    return predicate;
  }

  private alternatives(): Predicate {
    const parts = this.separatedBy('|', () => this.conjunction());
    return (test) => parts.some((part) => part(test));
  }

  private conjunction(): Predicate {
    const parts = this.separatedBy('&', () => this.operand());
    return (test) => parts.every((part) => part(test));
  }

  private separatedBy(separator: string, part: () => Predicate): Predicate[] {
    const parts = [part()];
    while (this.skip(separator)) parts.push(part());
    return parts;
  }

  private operand(): Predicate {
    if (this.skip('(')) {
      if (++this.depth > deepestNesting) throw malformedFilter(this.text, `nests deeper than ${deepestNesting} levels`);
      const inner = this.alternatives();
      this.depth--;
      if (!this.skip(')')) throw malformedFilter(this.text, 'lacks a ")"');
      return inner;
    }
    const token = this.tokens.shift();
    if (token === undefined || ')&|'.includes(token)) throw malformedFilter(this.text, 'lacks a condition');
    return this.condition(token);
  }

  private condition(token: string): Predicate {
    const [, property = 'FullyQualifiedName', operator = '~', operand = token] =
      /^((?:\\.|[^\\=~!])*)(!?[=~])(.*)$/s.exec(token) ?? [];
    if (!property.trim() || !operand.trim()) throw malformedFilter(this.text, `has an incomplete condition "${token}"`);
    const wanted = operand.trim().replace(/\\(.)/gs, '$1').toLowerCase();
    const fits = (value: string): boolean => (operator.endsWith('=') ? value === wanted : value.includes(wanted));
    const negated = operator.startsWith('!');
    return (test) =>
      valuesOf(test, property.trim().toLowerCase()).some((value) => fits(value.toLowerCase())) !== negated;
  }

  private skip(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() !== undefined;
  }
}

/** Each framework's adapter knows some of these names. Here all are known, and any other is a trait. */
function valuesOf({ className, method, displayName, traits }: FilterableTest, property: string): string[] {
  const trait = (...names: string[]): string[] =>
    traits.filter(([name]) => names.includes(name.toLowerCase())).map(([, value]) => value);
  switch (property) {
    case 'fullyqualifiedname':
      return [`${className}.${method}`];
    case 'classname':
      return [className];
    case 'name':
      return [method];
    case 'displayname':
      return [displayName];
    case 'category':
    case 'testcategory':
      return trait('category', 'testcategory');
    default:
      return trait(property);
  }
}
