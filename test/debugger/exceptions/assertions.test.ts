import assert from 'node:assert/strict';
import { compile, debug, type DebugOptions, type Fixture, type Program, sharpstep } from '../../support';
import { exceptionInfo } from '../../support/exceptions';

async function compileAsserts(): Promise<Fixture> {
  const references = [await compile('exceptions/Checks', { library: true, optimize: true, symbols: 'embedded' })];
  return compile('exceptions/Asserts', { references });
}

const debugAsserts = async (options?: DebugOptions): Promise<Program> => debug(await compileAsserts(), options);

describe('a failed assertion', () => {
  for (const justMyCode of [true, false]) {
    it(`stops at the user's line and says what failed, with justMyCode ${justMyCode}`, async () => {
      const program = await debugAsserts({ launch: { justMyCode } });
      for (const [marker, message] of [
        ['assert', 'level is off'],
        ['detailed', 'level is 3\non two\nlines'],
        ['fail', 'no way'],
        ['helper', 'too low'],
        ['trace', 'traced'],
        ['silent', ''],
      ]) {
        const { reason, description, text } = program.stopped;
        assert.deepEqual([program.marker, reason, description], [marker, 'exception', 'Assertion failed']);
        assert.ok(text?.endsWith(message), text);
        assert.equal((await exceptionInfo(program)).description, message);
        assert.equal((await program.locals()).level, '3');
        await program.continue();
      }
      assert.deepEqual([program.marker, program.stopped.description], ['break', 'Paused on Debugger.Break()']);
    });
  }

  it('ends a step over its line, and the next step goes on from there', async () => {
    const program = await debugAsserts({ breakAt: 'assert' });
    const stops = [];
    for (let step = 0; step < 3; step++) stops.push(`${(await program.stepOver()).reason} ${program.marker}`);
    assert.deepEqual(stops, ['exception assert', 'step detailed', 'exception detailed']);
  });

  it('is printed by `trace` as what it is', async () => {
    const fixture = await compileAsserts();
    const { stdout } = await sharpstep(['trace', fixture.dll, '--at', `Asserts.cs:${fixture.marker('verify').line}`]);
    assert.match(stdout, /^Assertion failed: level is off\nAsserts\.cs:\d+ +Debug\.Assert\(level == 4/m);
  });

  it("of a library that has symbols stops at the user's line, and keeps the library's frames on request", async () => {
    const program = await debugAsserts();
    await program.continueTo('verify');
    assert.equal(program.stopped.text, 'System.InvalidOperationException: Expected 1 call, but there were 0.');
    assert.equal((await program.locals()).calls, '0');
    assert.match((await exceptionInfo(program)).details?.stackTrace ?? '', /Checks\.Require/);
    assert.match((await program.stack({ format: { includeAll: true } }))[0].name, /^Checks\.Require/);
  });
});
