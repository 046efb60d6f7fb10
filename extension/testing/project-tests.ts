/**
 * What is known of one project's tests. The runner's list is the truth as of its build. The source stands in until there is
 * one, and says what has been added or removed since.
 */
import type { Range } from 'vscode-languageserver';
import { isSamePath } from '../../adapter/client/files';
import type { TestCase, TestList } from '../../adapter/client/protocol';
import type { SourceTests, TestPosition } from '../../adapter/lsp/protocol';

export interface Place {
  path: string;
  range?: Range;
}

/** A test that no runner has listed has no id, and no name but its method's. */
export type KnownTest = Partial<TestCase> & { hasRows?: boolean };

interface Listing {
  tests: TestCase[];
  /** The build has all that was saved by then. Without it the tests are only those that have had results. */
  asOfMs?: number;
  problem?: string;
}

const flattened = (tests: TestPosition[]): TestPosition[] =>
  tests.flatMap((test) => [test, ...flattened(test.children ?? [])]);

export const methodKey = ({ className, method }: KnownTest): string => `${className}.${method}`;
/** Results of rows that were not listed have their theory's id, and names of their own. */
export const caseKey = ({ id, name }: KnownTest): string => `${id} ${name}`;

export class ProjectTests {
  /** Empty until a build has told them. */
  frameworks: TestList['targetFrameworks'] = [];
  /** It references a test framework and has no runner, as a library of helpers does. */
  lacksRunner = false;
  /** Why the project cannot be built. */
  problem: string | undefined;
  private readonly sources = new Map<string, SourceTests>();
  /** Those of F# and Visual Basic, which are not parsed. */
  private readonly texts = new Map<string, string>();
  private readonly listings = new Map<string, Listing>();
  /** For each test of the source, since when it is known to have been on disk. */
  private readonly savedSince = new Map<string, number>();
  /** What the source has had since the last listing, and has no more. */
  private readonly removed = { declarations: new Set<string>(), tests: new Set<string>() };
  private readonly reported = new WeakSet<TestCase>();
  private index: { places: Map<string, Place>; tests: Map<string, TestPosition> } | undefined;

  /** The one that a session takes if it names none. */
  get newest(): string {
    return this.frameworks.find(({ isDefault }) => isDefault)?.name ?? '';
  }

  get files(): string[] {
    return [...this.sources.keys(), ...this.texts.keys()];
  }

  /** A listed test of this file counts as gone once the text lacks its name. */
  setText(file: string, text: string): void {
    this.texts.set(file, text);
  }

  removeFile(file: string): void {
    if (this.texts.has(file)) this.setText(file, '');
    else this.setSource(file, undefined, Infinity);
  }

  /** `savedMs` is infinite for text that is not saved. */
  setSource(file: string, source: SourceTests | undefined, savedMs: number): void {
    const old = this.sources.get(file);
    if (source) this.sources.set(file, source);
    else this.sources.delete(file);
    this.index = undefined;

    for (const { fullyQualifiedName: name } of old?.declarations ?? []) this.removed.declarations.add(name);
    const before = flattened(old?.tests ?? []).map(({ fullyQualifiedName }) => fullyQualifiedName);
    const now = new Set(flattened(source?.tests ?? []).map(({ fullyQualifiedName }) => fullyQualifiedName));
    for (const name of before.filter((name) => !now.has(name))) {
      this.removed.tests.add(name);
      this.savedSince.delete(name);
    }
    for (const name of now) this.savedSince.set(name, Math.min(savedMs, this.savedSince.get(name) ?? Infinity));
  }

  setList({ targetFramework, targetFrameworks, tests, problem, isTestProject }: TestList, asOfMs: number): void {
    this.lacksRunner = isTestProject === false;
    this.frameworks = targetFrameworks;
    this.problem = undefined;
    if (problem) this.setProblem(targetFramework, problem);
    if (!tests) return;
    // Rows that only a run has shown stay for as long as their theory does.
    const keys = new Set(tests.map(caseKey));
    const old = this.listings.get(targetFramework)?.tests ?? [];
    const kept = new Set(old.filter((test) => !this.reported.has(test) && keys.has(caseKey(test))).map(({ id }) => id));
    const rows = old.filter((test) => this.reported.has(test) && kept.has(test.id) && !keys.has(caseKey(test)));
    this.listings.set(targetFramework, { tests: [...tests, ...rows], asOfMs });
    this.removed.declarations.clear();
    this.removed.tests.clear();
  }

  /** What was listed stays, as the source still corrects it. */
  setProblem(framework: string | undefined, problem: string): void {
    if (framework === undefined) this.problem = problem;
    else this.listings.set(framework, { tests: [], ...this.listings.get(framework), problem });
  }

  problemOf(framework: string): string | undefined {
    return this.listings.get(framework)?.problem;
  }

  /** Adds tests that have had a result, though they were not listed. */
  addReported(framework: string, tests: TestCase[]): void {
    const listing = this.listings.get(framework) ?? { tests: [] };
    this.listings.set(framework, { ...listing, tests: [...listing.tests, ...tests] });
    for (const test of tests) this.reported.add(test);
  }

  /**
   * After a complete run, drops the rows that it should have had a result for. Those are the old rows of a theory that has
   * run, and the chosen ones of a method whose rows get other names or ids in each process.
   */
  dropStaleRows(framework: string, results: TestCase[], chosen: ReadonlySet<string>): void {
    const listing = this.listings.get(framework);
    if (!listing) return;
    const [ids, keys] = [new Set(results.map(({ id }) => id)), new Set(results.map(caseKey))];
    const listed = listing.tests.filter((test) => !this.reported.has(test));
    const listedIds = new Set(listed.map(({ id }) => id));
    const changing = new Set(results.filter(({ id, method }) => method && !listedIds.has(id)).map(methodKey));
    const isRow = (test: TestCase): boolean =>
      listed.some((other) => other !== test && methodKey(other) === methodKey(test));
    const isStale = (test: TestCase): boolean =>
      ids.has(test.id) ? this.reported.has(test) || isRow(test) : chosen.has(test.id) && changing.has(methodKey(test));
    listing.tests = listing.tests.filter((test) => keys.has(caseKey(test)) || !isStale(test));
  }

  /** Where the source declares a class or a method now. */
  placeOf(name: string): Place | undefined {
    return this.current.places.get(name);
  }

  testsOf(framework: string): KnownTest[] {
    const { places, tests: declared } = this.current;
    const { tests = [], asOfMs = -Infinity } = this.listings.get(framework) ?? {};
    const isGone = (name: string | undefined): boolean =>
      name !== undefined && this.removed.declarations.has(name) && !places.has(name);
    const isCurrent = (test: TestCase): boolean =>
      this.isInText(test) &&
      !isGone(test.className) &&
      !isGone(`${test.declaringClass ?? test.className}.${test.method}`) &&
      (!this.removed.tests.has(methodKey(test)) || declared.has(methodKey(test)));

    const listed = new Set(tests.map(methodKey));
    const added = [...declared].filter(
      ([name, { kind }]) => kind === 'method' && !listed.has(name) && (this.savedSince.get(name) ?? Infinity) > asOfMs,
    );
    return [
      ...tests.filter(isCurrent).map((test) => ({ ...test, hasRows: declared.get(methodKey(test))?.isParameterized })),
      ...added.map(([name, { name: method, isParameterized }]) => {
        return { className: name.slice(0, -method.length - 1), method, hasRows: isParameterized };
      }),
    ];
  }

  private isInText({ location, method }: TestCase): boolean {
    const text = location && this.texts.get(this.ownSpellingOf(location.path));
    if (text === undefined || !method) return true;
    const pieces = text.split(method);
    return pieces.slice(1).some((after, index) => !/\w/.test((pieces[index] ?? '').slice(-1) + after.charAt(0)));
  }

  /** MSBuild and the editor spell a drive differently. */
  private ownSpellingOf(path: string): string {
    if (this.texts.size === 0 || this.texts.has(path)) return path;
    return [...this.texts.keys()].find((file) => isSamePath(file, path)) ?? path;
  }

  private get current(): NonNullable<ProjectTests['index']> {
    if (this.index) return this.index;
    const { places, tests } = (this.index = {
      places: new Map<string, Place>(),
      tests: new Map<string, TestPosition>(),
    });
    for (const [path, source] of this.sources) {
      const positions = flattened(source.tests);
      for (const test of positions) tests.set(test.fullyQualifiedName, test);
      // Of a partial class or an overloaded method, the first counts.
      for (const { fullyQualifiedName: name, range } of [...positions, ...source.declarations])
        if (!places.has(name)) places.set(name, { path, range });
    }
    return this.index;
  }
}
