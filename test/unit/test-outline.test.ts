import assert from 'node:assert/strict';
import type { TestCase } from '../../adapter/client/protocol';
import type { SourceTests } from '../../adapter/lsp/protocol';
import { outlineOf, type OutlineNode } from '../../extension/testing/outline';
import { ProjectTests } from '../../extension/testing/project-tests';

const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
const built = 1000;

/** A class `Cart`, with the methods that are tests by their looks, and others. */
function source(tests: string[], others: string[] = []): SourceTests {
  const named = (name: string) => ({ name, fullyQualifiedName: `Cart.${name}`, filter: '', range });
  const cart = { ...named('Cart'), fullyQualifiedName: 'Cart' };
  const children = tests.map((name) => ({ ...named(name), kind: 'method' as const }));
  return { tests: [{ ...cart, kind: 'class', children }], declarations: [cart, ...[...tests, ...others].map(named)] };
}

const test = (name: string, id = name, method = name.replace(/\(.*/, '')): TestCase => {
  return { id, name: `Cart.${name}`, className: 'Cart', method };
};

function list(project: ProjectTests, tests: TestCase[], targetFramework = 'net10.0', names = [targetFramework]): void {
  const targetFrameworks = names.map((name) => ({
    name,
    isRunnable: name.includes('.'),
    isDefault: name === names[0],
  }));
  project.setList({ targetFramework, targetFrameworks, path: '', modifiedMs: built, tests }, built);
}

/** A `*` marks what cannot be run alone. */
function shown(project: ProjectTests): string {
  const textOf = ({ label, choice, children }: OutlineNode): string =>
    label + (choice ? '' : '*') + (children.length > 0 ? ` [${children.map(textOf).join(', ')}]` : '');
  return outlineOf(project).children.map(textOf).join(', ');
}

describe("a project's outline", () => {
  let project: ProjectTests;
  beforeEach(() => {
    project = new ProjectTests();
    project.setSource('Cart.cs', source(['Adds', 'Excluded'], ['Nightly']), built - 1);
  });

  it("is the source's until the runner corrects it", () => {
    assert.equal(shown(project), 'Cart [Adds, Excluded]');
    list(project, [{ ...test('Adds'), name: 'Adds a mug' }, test('Nightly'), test('Rows(1)'), test('Rows(2)')]);
    assert.equal(shown(project), 'Cart [Adds a mug, Nightly, Rows [Rows(1), Rows(2)]]');
  });

  it("leaves a long method's name out of its rows", () => {
    list(project, [test('AddsAllKindsOfMugs(1)'), test('AddsAllKindsOfMugs(2)')]);
    assert.equal(shown(project), 'Cart [AddsAllKindsOfMugs […(1), …(2)]]');
  });

  it('follows edits after that, also of tests that only the runner knows', () => {
    list(project, [test('Adds'), test('Nightly')]);
    project.setSource('Cart.cs', source(['Sums', 'Excluded'], ['Nightly']), Infinity);
    assert.equal(shown(project), 'Cart [Nightly, Sums]');
    project.setSource('Cart.cs', source(['Sums', 'Excluded'], ['Adds']), built + 1);
    assert.equal(shown(project), 'Cart [Sums]');
    project.setSource('Cart.cs', undefined, Infinity);
    assert.equal(shown(project), '');
  });

  it('drops a test of F# whose name has left its file', () => {
    const location = { path: 'Cart.fs', line: 1 };
    list(
      project,
      ['adds', 'adds 1.5'].map((name) => ({ ...test(name), location })),
    );
    project.setText('Cart.fs', 'let ``adds 1.5`` () = ()');
    project.setText('Other.fs', '');
    assert.match(shown(project), /adds 1.5/);
    project.setText('Cart.fs', 'let addsUp () = ()');
    assert.equal(shown(project), '');
  });

  it('keeps a test that was not saved when the build began', () => {
    project.setSource('Cart.cs', source(['Adds', 'Typed']), Infinity);
    list(project, [test('Adds')]);
    assert.equal(shown(project), 'Cart [Adds, Typed]');
  });

  it('has each framework with its own tests', () => {
    const names = ['net10.0', 'net8.0', 'net48'];
    list(project, [test('Adds')], 'net10.0', names);
    list(project, [test('Adds'), test('Excluded')], 'net8.0', names);
    assert.equal(shown(project), 'net10.0 [Cart [Adds]], net8.0 [Cart [Adds, Excluded]], net48*');
  });

  it("gives a changed row a new id, though its runner's counts rows", () => {
    const idOfRow = (name: string) => {
      list(project, [test(name, 'first')]);
      return outlineOf(project).children[0].children[0].children[0].id;
    };
    assert.notEqual(idOfRow('Rows(1)'), idOfRow('Rows(2)'));
  });

  it('has the rows that only a run tells, until a run has others', () => {
    const run = (...names: string[]) => {
      const rows = names.map((name) => test(name, 'Rows'));
      list(project, [test('Rows')]);
      project.addReported('net10.0', rows);
      project.dropStaleRows('net10.0', rows, new Set(['Rows']));
    };
    run('Rows(a)', 'Rows(b)');
    list(project, [test('Rows')]);
    assert.equal(shown(project), 'Cart [Rows [Rows(a)*, Rows(b)*]]');
    run('Rows(c)');
    assert.equal(shown(project), 'Cart [Rows [Rows(c)*]]');
  });

  it('replaces rows whose data differ from one process to the next', () => {
    list(project, [test('Rows(9:00)'), test('Rows(9:01)')]);
    const rows = [test('Rows(9:02)'), test('Rows(9:03)')];
    project.addReported('net10.0', rows);
    project.dropStaleRows('net10.0', rows, new Set(['Rows(9:00)', 'Rows(9:01)']));
    assert.equal(shown(project), 'Cart [Rows [Rows(9:02), Rows(9:03)]]');
  });
});
