/** Which of the listed tests a launch asks for. Unlike a filter, this is exact. */
import path from 'node:path';
import type { LaunchConfiguration } from '../configuration/keys';
import type { TestCase } from './test-case';

type Wish = Pick<NonNullable<LaunchConfiguration['test']>, 'ids' | 'names' | 'at'>;

/** Some of a project's tests. */
export interface Choice {
  tests: TestCase[];
  others: TestCase[];
}

/** An attribute and a signature lie above a method's first line of code. */
const linesOfHeading = 2;

export const choosesTests = ({ ids, names, at }: Partial<Wish>): boolean => Boolean(ids ?? names ?? at);

export const methodNameOf = ({ className, method, id }: TestCase): string => (method ? `${className}.${method}` : id);

/** Nothing, if all are wanted. */
export function choose(all: TestCase[], wish: Partial<Wish>): Choice | undefined {
  if (!choosesTests(wish)) return undefined;
  const ids = new Set(wish.ids);
  const named = byName(all);
  const found = [...(wish.names ?? []).flatMap(named), ...(wish.at ? testsAt(all, named, wish.at) : [])];
  for (const { id } of found) ids.add(id);
  const tests = all.filter(({ id }) => ids.has(id));
  const others = all.filter(({ id }) => !ids.has(id));
  return others.length > 0 ? { tests, others } : undefined;
}

/** A class, and the classes around it. */
function classesOf(className: string): string[] {
  return className.split('+').map((_, index, parts) => parts.slice(0, index + 1).join('+'));
}

/** A name under which no test runs, as that of an abstract class, stands for the tests that inherit from it. */
function byName(all: TestCase[]): (name: string) => TestCase[] {
  const [running, inherited] = (['className', 'declaringClass'] as const).map((field) => {
    const index = new Map<string, TestCase[]>();
    for (const test of all) {
      const owner = test[field];
      for (const name of owner ? [...classesOf(owner), `${owner}.${test.method}`] : []) {
        if (!index.has(name)) index.set(name, []);
        index.get(name)?.push(test);
      }
    }
    return index;
  });
  return (name) => running?.get(name) ?? inherited?.get(name) ?? [];
}

/** Those of the innermost declaration at the place that has any, or else those of the file, or else all. */
function testsAt(all: TestCase[], named: (name: string) => TestCase[], at: NonNullable<Wish['at']>): TestCase[] {
  const inFile = all.filter(({ location }) => location && at.path && path.relative(location.path, at.path) === '');
  const { line = 0 } = at;
  const reaching = inFile.filter(({ location: span }) => span && line <= (span.endLine ?? span.line));
  const start = Math.min(...reaching.map(({ location }) => location?.line ?? Infinity));
  const onLine = reaching.filter(({ location }) => location?.line === start && start - line <= linesOfHeading);
  return [...(at.names?.map(named) ?? [onLine]), inFile].find((tests) => tests.length > 0) ?? all;
}
