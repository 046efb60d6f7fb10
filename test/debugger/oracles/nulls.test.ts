import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, start, temporaryDirectory } from '../../support';
import { nullProgram } from './null-programs';

const { source, cases } = nullProgram(!!process.env.SHARPSTEP_TEST_ALL_ROWS);

/** What is said of each case, after the exception's own message. */
async function notesOn(optimize: boolean, env: Record<string, string> = {}): Promise<string[]> {
  const sourceDirectory = temporaryDirectory();
  fs.writeFileSync(path.join(sourceDirectory, 'Nulls.cs'), source);
  const fixture = await compile('Nulls', { sourceDirectory, optimize });
  const program = await start(fixture, { exceptionFilters: ['all'], launch: { env, justMyCode: !optimize } });
  const notes: string[] = [];
  while (await program.nextStopOrEnd()) {
    notes.push(program.stopped.text?.split('instance of an object.')[1].trim() ?? '');
    await program.resume();
  }
  assert.deepEqual([program.events('exited')[0].exitCode, notes.length], [0, cases.length]);
  return notes;
}

const report = (notes: string[], isFault: (note: string, each: (typeof cases)[number]) => boolean): string[] =>
  cases.flatMap((each, index) =>
    isFault(notes[index], each) ? `${each.title}: "${notes[index]}", not "${each.truth}"` : [],
  );

/** An index that the statement has changed since is left out. */
const isTrue = (note: string, truth: string): boolean => note === truth || note.replace('[…]', '[i]') === truth;

describe('the reference that was null, against a program that knows', function () {
  if (process.env.SHARPSTEP_TEST_ALL_ROWS) this.timeout(0);

  it('is named in a Debug build', async () => {
    const notes = await notesOn(false);
    assert.deepEqual(
      report(notes, (note, { truth, mayBeUnnamed }) => !isTrue(note, truth) && !(mayBeUnnamed && !note)),
      [],
    );
  });

  it('is named rightly or not at all in a Release build', async () => {
    const notes = await notesOn(true);
    assert.deepEqual(
      report(notes, (note, { truth }) => !!note && !isTrue(note, truth)),
      [],
    );
    const named = notes.filter(Boolean).length;
    if (process.env.SHARPSTEP_TEST_ALL_ROWS) console.log(`Named ${named} of ${cases.length}.`);
    assert.ok(named > cases.length * 0.7, report(notes, (note) => !note).join('\n'));
  });

  it('is never named wrongly in optimized code', async () => {
    const notes = await notesOn(true, { DOTNET_TieredCompilation: '0' });
    assert.deepEqual(
      report(notes, (note, { truth }) => !!note && !isTrue(note, truth)),
      [],
    );
  });
});
