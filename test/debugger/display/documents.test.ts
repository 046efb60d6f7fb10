import assert from 'node:assert/strict';
import { debugOnce } from '../../support';
import { assertEvaluateBack, everyRow, lines } from './tree';

describe('JSON and dynamic objects', () => {
  const shared = debugOnce('display/Documents', { breakAt: 'look' });
  const isItem = ({ name }: { name: string }) => name.startsWith('[');
  const items = async (...path: string[]) => lines((await shared().childVariables(...path)).filter(isItem));

  it("lists a JsonElement's properties and elements before its own members", async () => {
    assert.deepEqual(await items('order'), [
      '["id"] = ValueKind = Number : "7"',
      '["lines"] = ValueKind = Array : "[1, { "n\\u00e4me": null }, [], "x"]"',
      '["tags"] = ValueKind = Array : "["a", "b"]"',
      '["id"] #3 = ValueKind = Number : "8"',
      '["none"] = ValueKind = Object : "{}"',
    ]);
    assert.deepEqual(await items('order', '["lines"]', '[1]'), ['["näme"] = ValueKind = Null : ""']);
    assert.equal((await items('order', '["lines"]')).at(-1), '[3] = ValueKind = String : "x"');
    assert.equal((await shared().children('order')).ValueKind, 'Object');
  });

  it('shows the start of a large JSON array, and any page of it', async () => {
    const many = await shared().variable('many');
    assert.match(many.value, /^ValueKind = Array : "\[0,1,2,[\d,]+…"$/);
    assert.ok((await shared().evaluate('many', { context: 'clipboard' })).result.endsWith(',99999]"'));
    const page = await shared().expand(many, { filter: 'indexed', start: 99_999, count: 5 });
    assert.deepEqual([many.indexedVariables, lines(page)], [100_000, ['[99999] = ValueKind = Number : "99999"']]);
  });

  it('makes up no items for an element without a document', async () => {
    assert.deepEqual([await items('disposed'), await items('unset')], [[], []]);
  });

  it("shows a JsonNode's items and text, though the program has written no JSON yet", async () => {
    assert.deepEqual(await items('named'), ['[0] = a = JsonArray[2]', '[1] = b = "\\u003Cc\\u003E"']);
    assert.deepEqual(await items('built'), ['[0] = 1', '[1] = "x"', '[2] = true']);
    assert.equal((await shared().children('built')).Json, String.raw`"[1,\"x\",true]"`);
  });

  it("lists an ExpandoObject's members, less the removed ones", async () => {
    assert.deepEqual(await items('person'), ['["Name"] = "Ann"', '["Age"] = 30']);
  });

  it('interprets a getter that fills a ConditionalWeakTable', async () => {
    assert.equal((await shared().children('notes')).Attached, '"mine"');
  });

  it('gives each item an expression for its value', async () => {
    const program = shared();
    const roots = await Promise.all(['order', 'named', 'person'].map((name) => program.variable(name)));
    const rows = await everyRow(program, roots, 3, (row) => roots.includes(row) || isItem(row));
    await assertEvaluateBack(program, rows.filter(isItem));
  });
});
