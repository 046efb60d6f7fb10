export type Cleanup = () => unknown;

let pending: Cleanup[] = [];

/** Has `cleanup` run when the current test ends. If it throws, the test fails. */
export function afterTest(cleanup: Cleanup): void {
  pending.push(cleanup);
}

/** Hands over the cleanups asked for so far, to a caller that decides when they run. */
export function takeCleanups(): Cleanup[] {
  const taken = pending;
  pending = [];
  return taken;
}

/** Runs them all, the latest first, and then throws the first error. */
export async function runCleanups(cleanups: Cleanup[]): Promise<void> {
  const errors: unknown[] = [];
  for (const cleanup of cleanups.toReversed()) {
    try {
      await cleanup();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** Sets up once for the tests of a `describe` block. The cleanups that it asks for run after the last of them. */
export function setUpOnce(setUp: () => Promise<unknown>): void {
  let cleanups: Cleanup[] = [];
  before(() => setUp().finally(() => (cleanups = takeCleanups())));
  after(() => runCleanups(cleanups));
}
