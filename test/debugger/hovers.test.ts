import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { debugOnce, type Program, temporaryDirectory } from '../support';

/** By marker: the expression, and its value if the stopped frame has what the source means there. */
const hovers: Record<string, [expression: string, value?: string]> = {
  local: ['total', '4'],
  argument: ['count', '2'],
  parameter: ['price', '9'],
  unassigned: ['later', '8'],
  interpolated: ['part', '3'],
  indexed: ['sizes[part]', '13'],
  captured: ['captured', '6'],
  'tree-captured': ['captured', '6'],
  primary: ['town', '"Bath"'],
  this: ['this.count', '200'],
  'hidden-field': ['total', '100'],
  field: ['total', '100'],
  'second-field': ['count', '200'],
  property: ['Amount', '400'],
  'other-field': ['total', '100'],
  'other-count': ['count', '200'],
  static: ['Rate', '5'],
  'base-field': ['visits', '7'],
  'base-use': ['visits', '7'],
  'foreign-static': ['Rate', '50'],
  sibling: ['part'],
  ended: ['item'],
  case: ['item'],
  range: ['item'],
  'lambda-header': ['price'],
  'lambda-parameter': ['price'],
  'tree-parameter': ['part'],
  'argument-name': ['town'],
  initializer: ['Amount'],
  'of-call': ['total'],
  'other-header': ['price'],
  'other-parameter': ['price'],
  'other-local': ['part'],
  'base-parameter': ['price'],
  'abstract-parameter': ['price'],
  'foreign-declaration': ['total'],
  'foreign-field': ['total'],
  'foreign-this': ['this.total'],
};

async function hover(program: Program, marker: string, lineShift = 0, file?: string): Promise<string | undefined> {
  const { path, line, column } = program.fixture.marker(marker);
  const place = { source: { path: file ?? path }, line: line + lineShift, column };
  const request = { ...place, expression: hovers[marker][0], frameId: program.topFrame.id, context: 'hover' };
  return program.client.request('evaluate', request).then(
    ({ result }) => result,
    (error: Error) => void assert.match(error.message, /selected frame|instance|'this'/),
  );
}

describe('a hover', () => {
  const stopped = debugOnce('variables/Hovers', { breakAt: 'stop' });

  for (const [marker, [expression, value]] of Object.entries(hovers)) {
    it(`shows ${value ?? 'nothing'} for ${expression} at "${marker}"`, async () => {
      assert.equal(await hover(stopped(), marker), value);
    });
  }

  it('in a text that has shifted, shows only a name that has one meaning in the file', async () => {
    assert.equal(await hover(stopped(), 'unassigned', 2), '8');
    assert.equal(await hover(stopped(), 'local', 2), undefined);
  });

  it("takes the file as VS Code's remote window names it", async () => {
    const { pathname } = pathToFileURL(stopped().fixture.marker('local').path);
    assert.equal(await hover(stopped(), 'hidden-field', 0, `vscode-remote://ssh-remote%2Bshop${pathname}`), '100');
  });

  it('shows nothing in a file that is no part of the program', async () => {
    const file = path.join(temporaryDirectory(), 'Notes.cs');
    fs.writeFileSync(file, fs.readFileSync(stopped().fixture.marker('local').path));
    assert.equal(await hover(stopped(), 'local', 0, file), undefined);
  });

  describe('in a Release build', () => {
    const launch = { justMyCode: false, suppressJITOptimizations: true };
    const optimized = debugOnce('variables/Hovers', { breakAt: 'stop', compile: { optimize: true }, launch });

    it('shows the same or nothing', async () => {
      const shown = [];
      for (const [marker, [, value]] of Object.entries(hovers)) {
        const result = await hover(optimized(), marker);
        assert.ok(result === undefined || result === value, `${marker} shows ${result}`);
        if (result) shown.push(marker);
      }
      assert.ok(shown.includes('argument') && shown.includes('other-field'), shown.join());
    });
  });
});
