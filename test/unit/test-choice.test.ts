import assert from 'node:assert/strict';
import path from 'node:path';
import { choose } from '../../adapter/launch/tests/choice';
import { parseFilter } from '../../adapter/launch/tests/filter';
import { byFullNames, byMethods } from '../../adapter/launch/tests/nunit';
import type { TestCase } from '../../adapter/launch/tests/test-case';

const file = (name: string) => path.resolve(name);

/** As NUnit names it. */
function test(fullName: string, source: string, line: number, declaringClass?: string): TestCase {
  const [, className, method] = /^(.*)\.(\w+)(\(.*\))?$/.exec(fullName) ?? [];
  const location = { path: file(source), line, endLine: line + 2 };
  return { id: fullName, name: fullName, fullyQualifiedName: fullName, className, method, declaringClass, location };
}

const all = [
  test('Shop.Cart.Adds', 'Cart', 10),
  test('Shop.Cart.Doubles(1)', 'Cart', 20),
  test('Shop.Cart.Doubles(2)', 'Cart', 20),
  test('Shop.Cart+Empty.Weighs', 'Cart', 30),
  test('Old.Shop.Cart.Adds', 'Old', 10),
  test('Shop.BigCart.Adds', 'Cart', 10, 'Shop.Cart'),
  test('Shop.Disk.Saves', 'Store', 10, 'Shop.Store'),
];
const chosen = (wish: object) => choose(all, wish)?.tests.map(({ id }) => id);
const doubles = ['Shop.Cart.Doubles(1)', 'Shop.Cart.Doubles(2)'];

describe('a choice of tests', () => {
  it('has a class with its nested ones, and neither its heirs nor one of a like name', () => {
    assert.deepEqual(chosen({ names: ['Shop.Cart'] }), ['Shop.Cart.Adds', ...doubles, 'Shop.Cart+Empty.Weighs']);
  });

  it("has an abstract class's heirs", () => {
    assert.deepEqual(chosen({ names: ['Shop.Store.Saves'] }), ['Shop.Disk.Saves']);
  });

  it('is empty, and not everything, for what is gone', () => {
    assert.deepEqual(chosen({ names: ['Shop.Gone'], ids: ['gone'] }), []);
  });

  it('widens from a place only as far as it must', () => {
    const at = (source: string, more: object) => chosen({ at: { path: file(source), ...more } });
    assert.deepEqual(at('Cart', { names: ['Shop.Cart.Doubles', 'Shop.Cart'] }), doubles);
    assert.deepEqual(at('Disk', { names: ['Shop.Disk.Helper', 'Shop.Disk'] }), ['Shop.Disk.Saves']);
    assert.deepEqual(at('Cart', { line: 19 }), doubles);
    assert.deepEqual(at('Old', { line: 1 }), ['Old.Shop.Cart.Adds']);
    assert.equal(at('Helpers', { names: ['Shop.Helpers'] }), undefined);
  });

  it("stays within an NUnit project's filter", () => {
    const allowed = parseFilter('Category!=Slow');
    const [method, row] = [{ names: ['Shop.Cart.Doubles'] }, { ids: [doubles[1]] }].map((wish) => choose(all, wish)!);
    assert.equal(byMethods(method, allowed)?.filter?.text, '(Category!=Slow)&(FullyQualifiedName=Shop.Cart.Doubles)');
    assert.equal(byMethods(row, allowed), undefined);
    assert.equal(
      byFullNames(row, allowed).filter?.text,
      '(Category!=Slow)&(FullyQualifiedName=Shop.Cart.Doubles\\(2\\))',
    );
  });
});
