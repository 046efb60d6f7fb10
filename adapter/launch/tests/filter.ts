/** VSTest's filter syntax, for the runners that do not have it: their tests are listed, and chosen here. */
import { malformedFilter } from '../../errors/test-runs';

/** A test, as far as a filter can ask about it. */
export interface FilterableTest {
  className: string;
  method: string;
  displayName: string;
  traits: [name: string, value: string][];
}

type Predicate = (test: FilterableTest) => boolean;

export interface TestFilter {
  text: string;
  matches: Predicate;
}

/** Nothing, for a blank filter. */
export function parseFilter(text: string): TestFilter | undefined {
  if (!text.trim()) return undefined;
  const parser = new FilterParser(text);
  return { text, matches: parser.whole() };
}

class FilterParser {
  private readonly tokens: string[];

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
      const inner = this.alternatives();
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
