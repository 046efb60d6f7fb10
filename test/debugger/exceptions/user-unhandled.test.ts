import assert from 'node:assert/strict';
import { exitCodes, isRuntimeAsync, runtimeMajor } from '../../support';
import { allStops, debugCases } from '../../support/exceptions';

const atThrow = 'userUnhandled at throw';
const crash = 'unhandled at throw';
const aborted = exitCodes.unhandled;
const fromNet9 = <T>(...items: T[]): T[] => (runtimeMajor >= 9 ? items : []);

type Row = [cases: string, stops: string[], exitCode: number];

function check(fixture: 'Throws' | 'AsyncThrows', rows: Row[]): void {
  for (const [cases, stops, exitCode] of rows) {
    it(`${cases}: ${stops.join(', ') || 'no stop'}`, async () => {
      const program = await debugCases(fixture, cases.split(' '));
      assert.deepEqual(await allStops(program), stops);
      assert.equal(program.events('exited')[0]?.exitCode, exitCode);
    });
  }
}

describe('exceptions under the default filter', () => {
  check('Throws', [
    ['Caught FilterAccepts InsideLibrary LazyCaught InStaticConstructorCaught', [], 0],
    ['ReflectedCaught LibraryRethrowsCaught LibraryWrapsCaught ParallelCaught', [], 0],
    ['LeftInTask Skipped DispatchedCaught FailedTest', [atThrow], 0],
    ['OtherCatch', [crash], aborted],
    ['FilterDeclines', [crash], aborted],
    ['OnPool', [crash], aborted],
    ['InIterator', [crash], aborted],
    ['Null', ['unhandled at null'], aborted],
    ['InFramework', ['unhandled at parse'], aborted],
    ['Rethrown', ['unhandled at rethrow'], aborted],
    ['InStaticConstructor', [atThrow], aborted],
    ['Reflected', [atThrow], aborted],
    ['Swallowed SwallowedInsideCatch LibraryRethrows', [atThrow, atThrow, atThrow], aborted],
    ['SameObjectTwice', ['userUnhandled at same', 'userUnhandled at same'], 0],
    ...fromNet9<Row>(['Retried GivenUp', [atThrow], 0]),
  ]);
});

describe('exceptions in async code under the default filter', () => {
  check('AsyncThrows', [
    ['Caught GenericCatch BeforeAnyAwaitCaught AwaitUsingCaught CatchAllWithAwait FilterAccepts', [], 0],
    ['AwaitedLaterCaught NeverAwaited AllCaught Any Continued Suppressed', [], 0],
    ['RunCaught RunAsyncCaught WaitedCaught InIteratorCaught CancelledCaught', [], 0],
    [['ThroughLibraryCaught ForEachCaught', ...fromNet9('Retried')].join(' '), [], 0],
    ...[
      ...['Uncaught', 'OtherCatch', 'CatchElsewhere', 'BeforeAnyAwait', 'AwaitUsing', 'FilterOfOtherType', 'All'],
      ...['Run', 'Waited', 'WaitedWithWrongCatch', 'AsyncVoid', 'InIterator', 'ThroughLibrary', 'BeforeAnyAwaitLarge'],
    ].map((name): Row => [name, [atThrow], aborted]),
    ['Swallowed SwallowedAtOnce', [atThrow, atThrow], 0],
    ['Expected ExpectedAtOnce', [], 0],
    ['Unexpected', [atThrow], aborted],
    ['SwallowedLater', [atThrow], 0],
    ['RethrownAfterAwait', ['userUnhandled at rethrow'], aborted],
    ['FilterDeclines', ['userUnhandled at filtered'], aborted],
    // A state machine stores the task in a field, and the debugger does not follow it there.
    ['AwaitedLater', [isRuntimeAsync ? atThrow : 'userUnhandled at later'], aborted],
    ['Cancelled', ['userUnhandled at cancel'], aborted],
    ['FromFramework', ['userUnhandled at framework'], aborted],
  ]);

  it('stops at the throw under a library whose async calls are inlined, as in a server that is warm', async () => {
    const launch = { env: { DOTNET_TieredCompilation: '0' } };
    const program = await debugCases('AsyncThrows', ['SwallowedInlined'], { launch });
    assert.deepEqual(await allStops(program), [atThrow]);
  });
});
