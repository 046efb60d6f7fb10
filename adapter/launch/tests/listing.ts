/** A listing starts a runner of its own, which takes about as long as running one test. So the last one is kept. */
import { createHash } from 'node:crypto';
import { hasRecorder } from '../projects/up-to-date/recorder';
import { unlessFailing } from '../projects/up-to-date/stamps';
import { seal, Store, unseal } from '../projects/up-to-date/store';
import { choose } from './choice';
import type { TestCase } from './test-case';
import type { TestMethods } from './test-methods';
import { launchArguments, type Runner, testEnvironment, type TestRun } from './test-run';

interface Kept {
  tests: TestCase[];
  ofRunner: unknown;
}

/** Rows can come from anywhere, such as a file or the clock. A method that has none is a test for as long as its build. */
const isPlain = ({ name, method, fixture }: TestCase): boolean =>
  !fixture && method !== undefined && (name === method || name.endsWith(`.${method}`));

export class Listing {
  private readonly store: Store | undefined;
  private readonly name: string;
  /** A row's name can hold a secret from the environment, so the list opens only with all of that. */
  private readonly key: Buffer;

  constructor(
    private readonly run: TestRun,
    private readonly runner: Runner,
    private readonly methods: TestMethods,
  ) {
    const { buildId, properties } = run.built;
    // These can leave tests out, by files that no build reads.
    const options = [
      properties.TestingPlatformCommandLineArguments,
      properties.RunArguments.includes('@'),
      launchArguments(run).length,
    ];
    const isNarrowed = [run.filter, run.settings, ...options].some(Boolean);
    this.store = buildId && !isNarrowed && hasRecorder() ? Store.open() : undefined;
    this.name = `tests of ${properties.TargetPath}`;
    const surroundings = [buildId, runner.constructor.name, process.env, testEnvironment(run), run.surroundings.cwd];
    this.key = createHash('sha256').update(JSON.stringify(surroundings)).digest();
  }

  /** Asks the runner. */
  async all(): Promise<TestCase[]> {
    const tests = (await this.runner.list()).map((test) => this.methods.describe(test));
    const kept: Kept = { tests, ofRunner: this.runner.listed };
    unlessFailing(() => this.store?.write(this.name, { sealed: seal(kept, this.key) }));
    return tests;
  }

  /** The last list of this build serves where the launch chooses one test, and that has no rows. */
  async toChooseFrom(): Promise<TestCase[]> {
    const record = this.store?.read(this.name) as { sealed: string } | undefined;
    const kept = record && (unseal(record.sealed, this.key) as Kept | undefined);
    const [only, ...others] = (kept && choose(kept.tests, this.run.test)?.tests) ?? [];
    if (!kept || !only || others.length > 0 || !isPlain(only) || !this.isNamedAlone(only)) return this.all();
    this.runner.listed = kept.ofRunner;
    return kept.tests;
  }

  /** A class or a file can gain tests that are rows, and an id that the list lacks can be a new row's. */
  private isNamedAlone({ id, className, method, location }: TestCase): boolean {
    const { ids = [], names = [], at } = this.run.test;
    const fullName = `${className}.${method}`;
    const { line = Infinity, endLine = line } = location ?? {};
    const isInMethod = at?.line !== undefined && line <= at.line && at.line <= endLine;
    const isAt = !at || (at.names ? at.names[0] === fullName : isInMethod);
    return isAt && ids.every((each) => each === id) && names.every((each) => each === fullName);
  }
}
