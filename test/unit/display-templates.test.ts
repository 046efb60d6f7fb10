import assert from 'node:assert/strict';
import { parseTemplate, type TemplatePart } from '../../adapter/values/display/templates';

const cases: [template: string, parts: TemplatePart[]][] = [
  ['Count = {Count}', ['Count = ', { expression: 'Count' }]],
  ['{First,nq}{Last, nse}', [{ expression: 'First,nq' }, { expression: 'Last' }]],
  [String.raw`\{ X = {X} \}`, ['{ X = ', { expression: 'X' }, ' }']],
  ['{IsOpen ? "}" : \'{\'}!', [{ expression: 'IsOpen ? "}" : \'{\'' }, '!']],
  ['{Item is { Size: 1 }}', [{ expression: 'Item is { Size: 1 }' }]],
  [String.raw`C:\temp {unclosed`, [String.raw`C:\temp {unclosed`]],
];

describe('the text of a DebuggerDisplay', () => {
  for (const [template, parts] of cases) {
    it(`splits ${template}`, () => assert.deepEqual(parseTemplate(template), parts));
  }
});
