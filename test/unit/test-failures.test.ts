import assert from 'node:assert/strict';
import { failuresOf, parseComparison, parseStackTrace } from '../../adapter/client/test-failures';
import { PrintedLines } from '../../adapter/launch/printed-lines';
import type { RunnerResult, TestReport } from '../../adapter/launch/tests/test-report';
import { XunitMessages } from '../../adapter/launch/tests/xunit3-messages';

const at = (line: number) => `   at Shop.Tests.Adds() in /w/T.cs:line ${line}`;
const summaryOf = (message = '', stackTrace = '') =>
  failuresOf(message, stackTrace).map(({ frames, values }) => [frames[0]?.line, values]);

describe("a test's failure", () => {
  it('has frames on a drive, and a comparison with the line ends of Windows', () => {
    assert.deepEqual(parseStackTrace('   at Shop.Tests.Adds() in C:\\w\\T.cs:line 12\r\n'), [
      { method: 'Shop.Tests.Adds()', file: 'C:\\w\\T.cs', line: 12 },
    ]);
    assert.deepEqual(parseComparison('Expected: 5\r\nActual:   4\r\n'), { expected: '5', actual: '4' });
  });

  it('has frames in any language', () => {
    const trace =
      '   at Xunit.Assert.Fail(String text)\r\n   bei Shop.Tests.Adds() in /w/a b/T.cs:Zeile 12.\n--- End ---';
    assert.deepEqual(parseStackTrace(trace), [
      { method: 'Xunit.Assert.Fail(String text)' },
      { method: 'Shop.Tests.Adds()', file: '/w/a b/T.cs', line: 12 },
    ]);
  });

  it('has the two values that differ', () => {
    for (const message of [
      'Assert.Equal() Failure: Values differ\nExpected: 5\nActual:   4',
      '  Expected: 5\n  But was:  4\n',
      'Expected:<5>. Actual:<4>.',
    ])
      assert.deepEqual(parseComparison(message), { expected: '5', actual: '4' });
  });

  it('has none where no value was expected', () => {
    for (const message of [
      'Expected no exception.',
      'Assert.NotEqual() Failure: Strings are equal\nExpected: Not "bad"\nActual:       "bad"',
      '  Expected: not equal to "bad"\n  But was:  "bad"',
      '  Expected: greater than 5\n  But was:  4',
      'Assert.AreNotEqual failed. Expected any value except:<bad>. Actual:<bad>.',
    ])
      assert.equal(parseComparison(message), undefined, message);
  });

  it("has Shouldly's sentence on one line", () => {
    const [{ message }] = failuresOf('Shouldly.ShouldAssertException : total\r\n    should be\r\n5\r\n\r\nMore', '');
    assert.equal(message, 'total should be 5\r\n\r\nMore');
  });

  const both = [
    [73, { expected: '1', actual: '2' }],
    [74, undefined],
  ];

  it("is split for NUnit's Assert.Multiple", () => {
    const first = '  1)   Assert.That(a, Is.EqualTo(1))\n  Expected: 1\n  But was:  2\n';
    const second = '  2)   Assert.That(b, Is.Not.Null)\n  Expected: not null\n  But was:  null\n';
    const trace = [at(71), '', `1) ${at(73)}`, at(71), '', `2) ${at(74)}`, at(71)].join('\r\n');
    assert.deepEqual(summaryOf(`Multiple failures or warnings in test:\n${first}\n${second}`, trace), both);
  });

  it('is split for that of xunit.v3, with an inner exception in its part', () => {
    const results: RunnerResult[] = [];
    const report = { record: (result: RunnerResult) => results.push(result) } as unknown as TestReport;
    const message = {
      $type: 'test-failed',
      Messages: ['Assert.Multiple() Failure: Multiple', 'Differ\nExpected: 1\nActual:   2', 'outer', 'inner'],
      ExceptionTypes: [
        'Xunit.Sdk.MultipleException',
        'Xunit.Sdk.EqualException',
        'System.Exception',
        'System.Exception',
      ],
      ExceptionParentIndices: [-1, 0, 0, 2],
      StackTraces: ['Inner stack traces:', at(73), at(74), at(5)],
    };
    new XunitMessages(report).read(`${JSON.stringify(message)}\n`);
    assert.deepEqual(summaryOf(results[0].message, results[0].stackTrace), both);
  });
});

describe('what a runner has printed', () => {
  it("stands for a test's output once, with other tests' lines between", () => {
    const lines = new PrintedLines();
    for (const text of ['one\r\nother\ntw', 'o\n']) lines.add(text);
    assert.deepEqual([lines.take('one\nthree'), lines.take('one\ntwo\n'), lines.take('one')], [false, true, false]);
    assert.deepEqual(lines.drain(), ['other']);
  });
});
