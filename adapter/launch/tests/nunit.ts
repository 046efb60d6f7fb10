/** What NUnit's adapter needs under either runner. */
import { unpairedParenthesis } from '../../errors/test-runs';
import { attempt } from '../../errors/failure';
import { methodNameOf, type Choice } from './choice';
import { allOf, exactFilter, type TestFilter } from './filter';
import type { TestCase } from './test-case';

/** Of a choice with more tests than this limit, which is 2000 by default, the adapter runs the whole assembly. */
export const noSelectLimit = { AssemblySelectLimit: String(2 ** 31 - 1) };

/** The adapter would search for the matching parenthesis until memory runs out. */
export function requireReadable(filter: TestFilter | undefined): void {
  const countOf = (character: string): number => filter?.text.split(character).length ?? 0;
  if (countOf('(') > countOf(')')) throw unpairedParenthesis();
}

const withNUnitFilter = { UseNUnitFilter: 'true' };

export interface NUnitChoice {
  filter: TestFilter | undefined;
  /** Those that the filter needs, over any of the project's. */
  settings: Record<string, string>;
}

/**
 * The choice as a filter, where it has only whole methods with plain names. NUnit takes a method's name for all its rows,
 * whose own names come from their arguments, and can differ from one process to the next.
 */
export function byMethods({ tests, others }: Choice, allowed: TestFilter | undefined): NUnitChoice | undefined {
  const methods = new Set(tests.map(methodNameOf));
  const isPlain = tests.every((test) => test.method && !test.fixture && /^[\w.+]+$/.test(methodNameOf(test)));
  if (!isPlain || others.some((test) => methods.has(methodNameOf(test)))) return undefined;
  const filter = attempt(() => allOf(allowed, exactFilter([...methods])));
  return filter && { filter, settings: withNUnitFilter };
}

/**
 * NUnit's own reader of filters fails on a name with a space, so the runner's is used. `UseNUnitFilter` is meant for that,
 * but when it is false, adapter 5 runs every test.
 */
export function byFullNames({ tests, others }: Choice, allowed: TestFilter | undefined): NUnitChoice {
  const otherNames = others.map(({ fullyQualifiedName = '' }) => fullyQualifiedName.toLowerCase()).join('\n');
  const hasRowsOfItsOwn = (test: TestCase): boolean =>
    !!test.fullyQualifiedName?.startsWith(`${methodNameOf(test)}(`) &&
    !otherNames.includes(methodNameOf(test).toLowerCase());
  const names = tests.flatMap((test) => (hasRowsOfItsOwn(test) ? [] : (test.fullyQualifiedName ?? [])));
  const filter = allOf(allowed, exactFilter(names, tests.filter(hasRowsOfItsOwn).map(methodNameOf)));
  // That reader takes `Name` for the display name.
  const hasName = /\bName\s*[!=~]/i.test(allowed?.text ?? '');
  return {
    filter,
    settings: { ...withNUnitFilter, DiscoveryMethod: 'Legacy', ...(hasName && { DisplayName: 'Name' }) },
  };
}

/** The adapter adds the stack of each failed assertion to the test's, even if there is one and it is the same. */
export function withoutRepeat(stackTrace: string | undefined): string | undefined {
  const [own = '', ...ofAssertions] = stackTrace?.split(/^\d+\) /m) ?? [];
  return ofAssertions.length === 1 && ofAssertions[0]?.trim() === own.trim() ? own.trimEnd() : stackTrace;
}
