import assert from 'node:assert/strict';
import { debugOnce, type DebugOptions, exitCodes, needsToEndOverflows, runtimeMajor, start } from '../../support';
import { allStops, compileThrower, debugCases, exceptionInfo, innermostMarker } from '../../support/exceptions';

const aborted = exitCodes.unhandled;
const sharedStop = (name: string) => debugOnce(() => compileThrower('Throws'), { launch: { args: [name] } });

describe('an unhandled exception', () => {
  const program = sharedStop('Unhandled');

  it('stops at the throw, and says what was thrown', () => {
    const { reason, description, text } = program().stopped;
    assert.deepEqual(
      [reason, description, text],
      ['exception', 'Unhandled exception', 'OrderException: order 7 failed'],
    );
    assert.equal(program().marker, 'throw');
  });

  it('has its locals alive, and $exception among them', async () => {
    assert.deepEqual(await program().locals(), {
      $exception: 'OrderException: order 7 failed',
      order: '7',
      reason: '"order 7 failed"',
    });
    assert.equal(await program().valueOf('$exception.Message', 1), '"order 7 failed"');
  });

  it('is explained by exceptionInfo', async () => {
    const { exceptionId, description, breakMode, details } = await exceptionInfo(program());
    assert.deepEqual([exceptionId, description, breakMode], ['OrderException', 'order 7 failed', 'unhandled']);
    const place = (marker: string) =>
      `in ${program().fixture.marker(marker).path}:line ${program().fixture.marker(marker).line}`;
    const [thrower, caller, main, ...rest] = details?.stackTrace?.split('\n') ?? [];
    assert.equal(thrower, `   at Throws.Fail(int order) ${place('throw')}`);
    assert.equal(caller, `   at Throws.Unhandled() ${place('unhandled')}`);
    assert.match(main, /Program\.Main/);
    assert.deepEqual(rest, []);
  });

  it('offers the two filters', () => {
    const filters = program().capabilities.exceptionBreakpointFilters?.map((filter) => [filter.filter, filter.default]);
    assert.deepEqual(filters, [
      ['all', false],
      ['user-unhandled', true],
    ]);
  });
});

describe('a crash', () => {
  for (const exceptionFilters of [[], ['all', 'user-unhandled']]) {
    it(`stops once with the filters [${exceptionFilters.join()}], and the program ends as it would have`, async () => {
      const program = await debugCases('Throws', ['OnThread'], { exceptionFilters });
      assert.deepEqual(await allStops(program), ['unhandled at throw']);
      assert.match(program.output.stderr, /^Unhandled exception\. OrderException: order 7 failed/);
      assert.equal(program.events('exited')[0].exitCode, aborted);
    });
  }

  it('under async Main with the filters off, names the line of the throw in its trace', async () => {
    const program = await debugCases('AsyncThrows', ['Uncaught'], { exceptionFilters: [] });
    const trace = (await exceptionInfo(program)).details?.stackTrace ?? '';
    const lines = [...trace.matchAll(/:line (\d+)/g)].map(([, line]) => Number(line));
    const expected = ['throw', 'inner', 'middle', 'uncaught'].map((marker) => program.fixture.marker(marker).line);
    assert.deepEqual(lines.slice(0, 4), expected);
    assert.doesNotMatch(trace, /MoveNext|Awaiter/);
    assert.equal(await program.runToEnd(), aborted);
  });

  it('is told in words for a stack overflow', async function () {
    needsToEndOverflows(this);
    const program = await debugCases('Throws', ['Overflow']);
    // Whether .NET 9 manages to stop depends on how much of its emergency stack the processor's state takes.
    if (runtimeMajor === 9 && program.events('stopped').length === 0) {
      assert.match(program.output.console, /^Stack overflow: /);
      assert.equal(program.events('exited')[0].exitCode, exitCodes.overflow);
      return;
    }
    assert.match(program.stopped.text ?? '', /StackOverflowException: Stack overflow/);
    assert.match(program.topFrame.name, /Descend/);
    assert.match((await exceptionInfo(program)).details?.stackTrace ?? '', /Descend.*\n {3}\.\.\.$/);
    assert.equal(await program.runToEnd(), exitCodes.overflow);
  });

  it('is told in words for Environment.FailFast', async () => {
    const program = await debugCases('Throws', ['FailFast']);
    assert.match(program.stopped.text ?? '', /Environment\.FailFast/);
    assert.equal(await innermostMarker(program), 'fail-fast');
    assert.notEqual(await program.runToEnd(), 0);
    assert.match(program.output.stderr, /the ledger is corrupt/);
  });
});

describe('exceptionInfo', () => {
  it('gives the inner exception with its own trace', async () => {
    const program = await debugCases('Throws', ['Wrapped']);
    const { description, details } = await exceptionInfo(program);
    const [inner] = details?.innerException ?? [];
    assert.deepEqual([details?.fullTypeName, details?.message], ['System.ApplicationException', 'checkout failed']);
    assert.equal(description, 'checkout failed\n ---> OrderException: order 7 failed');
    const [ofInner, own] = details?.stackTrace?.split('\nThe outer ApplicationException:\n') ?? [];
    assert.doesNotMatch(own, /Fail\(/);
    assert.equal(ofInner, `The inner OrderException:\n${inner.stackTrace}`);
    assert.match(
      inner.stackTrace ?? '',
      new RegExp(`^   at Throws.Fail.*:line ${program.fixture.marker('throw').line}\n`),
    );
    assert.equal(await program.valueOf(`${inner.evaluateName}.Message`), '"order 7 failed"');
  });

  it('gives every member of an aggregate', async () => {
    const program = await debugCases('Throws', ['Aggregate']);
    const [first, nested] = (await exceptionInfo(program)).details?.innerException ?? [];
    assert.deepEqual([first.message, first.innerException?.[0].message], ['first', 'cause']);
    const members = nested.innerException ?? [];
    assert.deepEqual(
      members.map(({ typeName }) => typeName),
      ['FormatException', 'TimeoutException'],
    );
    assert.equal(await program.valueOf(`${members[1].evaluateName}.Message`), '"third"');
  });

  it('gives a message that the exception computes', async () => {
    const program = await debugCases('Throws', ['Overridden']);
    assert.equal(program.stopped.text, 'StockException: no tea left');
  });

  it('knows the exception of a catch block, and none outside it', async () => {
    const program = await debugCases('Throws', ['Caught'], { breakAt: ['try', 'in-catch'] });
    await assert.rejects(exceptionInfo(program), /not throwing or handling an exception/);
    assert.ok(!('$exception' in (await program.locals())));
    await program.continue();
    assert.equal(await program.valueOf('$exception == error'), 'true');
  });
});

describe('the filter "all"', () => {
  const always = (...markers: string[]) => markers.map((marker) => `always at ${marker}`);

  it('stops once at each throw that meets the code of the user', async () => {
    const cases = ['Caught', 'InsideLibrary', 'FilterAccepts', 'LazyCaught', 'Rethrown'];
    const program = await debugCases('Throws', cases, { exceptionFilters: ['all'] });
    assert.deepEqual(await allStops(program), [...always('throw', 'throw', 'lazy', 'throw'), 'unhandled at rethrow']);
  });

  it('stops for what a filter throws', async () => {
    const program = await debugCases('Throws', ['FilterThrows'], { exceptionFilters: ['all'] });
    assert.deepEqual(await allStops(program), always('throw', 'in-filter'));
  });

  it('does not stop again at each awaiter', async () => {
    const program = await debugCases('AsyncThrows', ['Caught', 'AwaitUsingCaught', 'Uncaught'], {
      exceptionFilters: ['all', 'user-unhandled'],
    });
    assert.deepEqual(await allStops(program), [...always('throw', 'throw'), 'userUnhandled at throw']);
  });

  it('stops inside libraries without Just My Code', async () => {
    const program = await debugCases('Throws', ['InsideLibrary'], {
      exceptionFilters: ['all'],
      launch: { justMyCode: false },
    });
    assert.equal(program.stopped.text, 'System.NotSupportedException: internal');
    assert.equal(await program.runToEnd(), 0);
  });

  it('is held on by firstChanceExceptions, in optimized code too', async () => {
    const program = await debugCases('Throws', ['Caught'], {
      exceptionFilters: [],
      compile: { optimize: true },
      launch: { firstChanceExceptions: true },
    });
    assert.deepEqual(await allStops(program), always('throw'));
  });

  for (const [condition, markers] of [
    ['System.InvalidOperationException, FormatException', ['order', 'format']],
    ['!System.IO.IOException', ['order', 'format']],
    ['Exception, !InvalidOperationException', ['format', 'file']],
  ] as const) {
    it(`takes the condition ${condition}`, async () => {
      const program = await debugCases('Throws', ['Assorted'], { exceptionFilters: [{ filterId: 'all', condition }] });
      assert.deepEqual(await allStops(program), always(...markers));
    });
  }
});

describe('exception filters', () => {
  it('change while the program runs', async () => {
    const program = await start(await compileThrower('Throws'), {
      exceptionFilters: [],
      launch: { args: ['Forever'] },
    });
    await program.waitForOutput('running');
    await program.client.request('setExceptionBreakpoints', { filters: ['all'] });
    await program.nextStop();
    assert.equal(program.marker, 'throw');

    await program.client.request('setExceptionBreakpoints', { filters: [] });
    await program.setBreakpoints({ marker: 'throw', hitCondition: '3' });
    assert.equal((await program.continue()).reason, 'breakpoint');
  });

  it('say which of them cannot be used', async () => {
    const program = await debugCases('Throws', ['Caught'], { breakAt: 'try' });
    const { breakpoints = [] } =
      (await program.client.request('setExceptionBreakpoints', {
        filters: ['user-unhandled', 'caught'],
        filterOptions: [{ filterId: 'all', condition: 'e.Code == 7' }],
      })) ?? {};
    assert.deepEqual(
      breakpoints.map(({ verified }) => verified),
      [true, false, false],
    );
    assert.match(breakpoints[1].message ?? '', /no exception filter "caught"/);
    assert.match(breakpoints[2].message ?? '', /"==" is not the name of a type/);
  });

  it('never hide a crash', async () => {
    const exceptionFilters = [{ filterId: 'user-unhandled', condition: '!OrderException' }];
    const program = await debugCases('Throws', ['Swallowed', 'Unhandled'], { exceptionFilters });
    assert.deepEqual(await allStops(program), ['unhandled at throw']);
  });
});

describe('after many caught exceptions', () => {
  it('one that leaves through the same methods still stops, and a step still enters them', async () => {
    const program = await debugCases('Throws', ['Storm'], { breakAt: 'after-storm' });
    assert.equal(program.marker, 'reject');
    await program.continue();
    assert.equal(program.marker, 'decline');
    await program.continue();
    assert.equal(program.marker, 'reject');
    await program.continue();
    await program.stepIn();
    assert.match(program.topFrame.name, /Endure/);
  });
});

describe('logging.exceptions', () => {
  it('writes a line for each throw, and does not stop', async () => {
    const program = await debugCases('Throws', ['Caught', 'InsideLibrary'], {
      launch: { logging: { exceptions: true } },
    });
    assert.deepEqual(program.output.console.match(/^Exception.*/gm), [
      'Exception thrown in Throws.dll: OrderException: order 7 failed',
      'Exception thrown in Plumbing.dll: System.NotSupportedException: internal',
    ]);
    assert.equal(await program.runToEnd(), 0);
  });
});

describe('a step', () => {
  it('over a call that throws ends at the catch', async () => {
    const program = await debugCases('Throws', ['Caught'], { breakAt: 'throw' });
    assert.equal((await program.stepOver()).reason, 'step');
    assert.equal(program.marker, 'catch');
  });

  it('is ended by a stop for an exception, and the next one goes to the catch', async () => {
    const program = await debugCases('Throws', ['Caught'], { breakAt: 'throw', exceptionFilters: ['all'] });
    assert.equal((await program.stepOver()).reason, 'exception');
    assert.equal((await program.stepOver()).reason, 'step');
    assert.equal(program.marker, 'catch');
    assert.equal(await program.runToEnd(), 0);
  });

  it('from a throw inside the framework goes to the catch', async () => {
    const program = await debugCases('Throws', ['ParseCaught'], { exceptionFilters: ['all'] });
    await program.stepOver();
    assert.equal(program.marker, 'parse-catch');
  });

  it('from a throw in an async method goes to the catch of its awaiter', async () => {
    const program = await debugCases('AsyncThrows', ['Caught'], { exceptionFilters: ['all'] });
    await program.stepOver();
    assert.equal(program.marker, 'catch');
  });

  for (const [from, options] of [
    ['a stop for it', {}],
    ['the throw', { breakAt: 'throw', exceptionFilters: [] }],
  ] satisfies [string, DebugOptions][]) {
    it(`goes on in the caller of a library that swallows the exception, from ${from}`, async () => {
      const program = await debugCases('Throws', ['Swallowed'], options);
      assert.equal((await program.stepOver()).reason, 'step');
      assert.match(program.topFrame.name, /Swallowed/);
    });
  }

  it('passes over exceptions that are caught inside the statement', async () => {
    const program = await debugCases('Throws', ['CaughtInside'], { breakAt: 'before', exceptionFilters: [] });
    await program.stepOver();
    assert.equal(program.marker, 'between');
    await program.stepOver();
    assert.equal(program.marker, 'after');
  });

  it('from a crash lets the program end', async () => {
    const program = await debugCases('Throws', ['Unhandled']);
    await program.client.request('next', { threadId: program.threadId });
    assert.equal((await program.waitForEvent('exited')).exitCode, aborted);
  });
});
