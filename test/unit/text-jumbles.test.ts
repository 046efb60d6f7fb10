// The parsers of what users type. That of expressions has its jumbles in expression-syntax.test.ts.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { FunctionName } from '../../adapter/engine/breakpoints/function-name';
import { parseHitCount } from '../../adapter/engine/breakpoints/hit-count';
import { parseLogMessage } from '../../adapter/engine/breakpoints/log-message';
import { attempt } from '../../adapter/errors/failure';
import { parseTyped } from '../../adapter/expressions/syntax/expression';
import { splitCommandLine } from '../../adapter/launch/command-line';
import { parseFilter } from '../../adapter/launch/tests/filter';
import { SourceLink } from '../../adapter/symbols/source-link';
import { matchesWildcard } from '../../adapter/symbols/wildcard';

const options = { seed: 335, numRuns: Number(process.env.SHARPSTEP_TEST_MUTATIONS ?? 1000) };
const test = { className: 'A', method: 'b', displayName: 'A.b', traits: [] };
const pieces = [...'()<>{}[]&|=!~\\"\'`$@%*.,+- \n\0é', '😀', 'a', 'Name', '12', '$TID', 'int', '__proto__'];
const jumbles = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((list) => list.join(''));

const parsers: Record<string, (text: string) => unknown> = {
  'test filters': (text) => parseFilter(text)?.matches(test),
  'function names': (text) => new FunctionName(text),
  'hit counts': (text) => parseHitCount(text)(1),
  'log messages': parseLogMessage,
  'command lines': (text) => splitCommandLine(text, 'args'),
  'expressions with format specifiers': parseTyped,
  'Source Link maps': (text) => new SourceLink(JSON.stringify({ documents: { '*': `http://h/${text}*` } })).urlOf(text),
};

describe('a jumble of text', () => {
  for (const [name, parse] of Object.entries(parsers)) {
    it(`gives the parser of ${name} an answer or a failure`, () => {
      // Anything but a Failure escapes `attempt`.
      const survives = (text: string) => assert.doesNotThrow(() => attempt(() => parse(text)));
      fc.assert(fc.property(jumbles, survives), options);
      for (const piece of pieces) survives(`${piece.repeat(8000)}a`);
    });
  }

  it('is refused as a test filter past the limits', () => {
    assert.throws(() => parseFilter('('.repeat(50_000)), /nests deeper than 100/);
    assert.throws(() => parseFilter('a'.repeat(200_000)), /is longer than 131000/);
  });

  it('is no option for a test runner', () => {
    assert.equal(parseFilter('@options.rsp')?.text, '(@options.rsp)');
  });

  it('fits a wildcard just when it fits the regular expression, and without backtracking', () => {
    const words = fc.string({ unit: fc.constantFrom(...'aAb*'), maxLength: 6 });
    const fits = (pattern: string, text: string) => new RegExp(`^${pattern.replaceAll('*', '.*')}$`, 'i').test(text);
    fc.assert(
      fc.property(words, words, (pattern, text) => matchesWildcard(pattern, text) === fits(pattern, text)),
      options,
    );
    assert.equal(matchesWildcard(`${'a*'.repeat(40)}b`, 'a'.repeat(200)), false);
  });
});
