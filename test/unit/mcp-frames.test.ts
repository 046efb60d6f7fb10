import assert from 'node:assert/strict';
import { shortName } from '../../adapter/mcp/frames';

describe("a frame's name for an agent", () => {
  it('is whole while it is short', () => {
    assert.equal(shortName('Shop.Cart.Add(Shop.OrderLine line)'), 'Shop.Cart.Add(Shop.OrderLine line)');
  });

  it("keeps its parameters, and drops their types' namespaces, where it is long", () => {
    const names = ['first', 'second', 'third', 'fourth'];
    const nameWith = (type: string) => `Shop.Cart.Add(${names.map((name) => `${type} ${name}`).join(', ')})`;
    assert.equal(shortName(nameWith('System.Collections.Generic.List<Shop.OrderLine>')), nameWith('List<OrderLine>'));
  });
});
