import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { flattened, LanguageClient, sharedLanguageClient, uriOf } from '../../support/language-client';
import { temporaryDirectory } from '../../support/paths';

describe('the language server', () => {
  const client = sharedLanguageClient();
  const testsIn = async (text: string) => flattened(await client().tests(await client().open(text)));

  describe('has lenses over entry points', () => {
    const cases: [code: string, lines: number[]][] = [
      ['class P {\n[STAThread]\nstatic void Main() { } }', [2]],
      ['namespace A; struct P { class Q {\npublic static async Task<int> Main(params string[] args) => 0; } }', [1]],
      ['class P { static System.Threading.Tasks.Task Main(String[]? args) => null; }', [0]],
      ['#!/usr/bin/env dotnet\n#:package A@1.0\nusing System;\n// Greets.\nGreet();\nGreet();', [4]],
      ['#if DEBUG\nGreet();\n#endif\nclass P { static void Main() { } }', [1]],
      ['class P { void Main() { } }', []],
      ['class P { static string Main() => ""; static void Main(int count) { } static void Main<T>() { } }', []],
      ['class P { void M() { static void Main() { } } string s = "static void Main() { }"; }', []],
      ['class P { }\nvoid Stray() { }', []],
      ['public union Pet(Cat, Dog);', []],
      ['closed class Gate;\nunion Result(List<int>, (int, string)) {\nstatic void Main() { } }', [2]],
      ['', []],
    ];
    for (const [code, lines] of cases) {
      it(JSON.stringify(code), async () => {
        const uri = await client().open(code);
        assert.deepEqual(
          (await client().lenses(uri)).map(({ range, command }) => ({ line: range.start.line, ...command })),
          lines.flatMap((line) => [
            { line, title: 'Run', command: 'sharpstep.run', arguments: [{ uri }] },
            { line, title: 'Debug', command: 'sharpstep.debug', arguments: [{ uri }] },
          ]),
        );
      });
    }
  });

  describe('finds tests', () => {
    const attributes = [
      ...['Fact', 'Theory, InlineData(1)', 'Xunit.FactAttribute(Skip = "x")', 'SkippableFact', 'global::Xunit.Fact'],
      ...['Test', 'TestCase(1)', 'TestCase<int>(1)', 'TestCaseSource("Rows")', 'TestMethod', 'DataTestMethod'],
      ...['Obsolete][Test', 'Aliased', 'Derived'],
    ];
    const marked = (attribute: string) => `using Aliased = Xunit.FactAttribute;
      class DerivedAttribute : FactAttribute { }
      class C { [${attribute}] public void M() { } }`;
    for (const attribute of attributes) {
      it(`marked [${attribute}]`, async () => {
        assert.equal((await testsIn(marked(attribute))).at(-1)?.filter, 'FullyQualifiedName=C.M');
      });
    }

    it('and nothing else', async () => {
      for (const attribute of ['SetUp', 'TestInitialize', 'TestCategory("a")', 'Artifact']) {
        assert.deepEqual(await testsIn(marked(attribute)), []);
      }
    });

    const names: [situation: string, code: string, names: string[]][] = [
      ['in a file-scoped namespace', 'namespace A.B; class C { [Fact] void M() { } }', ['A.B.C', 'A.B.C.M']],
      [
        'in nested namespaces and classes',
        'namespace A { namespace @event { record C { class D { [Fact] void @do() { } } } } }',
        ['A.event.C', 'A.event.C+D', 'A.event.C+D.do'],
      ],
      [
        'under directives',
        '#if A\nclass C {\n#region R\n#if B\n[Fact]\n#endif\nvoid M() { }\n#endregion\n#if B\n#else\n[Fact] void N() { }\n#endif\n}\n#endif\n',
        ['C', 'C.M', 'C.N'],
      ],
      [
        'that are inherited',
        'abstract class B<T> { [Fact] public void M() { } } class C : B<int> { [Fact] void N() { } }',
        ['C', 'C.N', 'C.M'],
      ],
      [
        'after a union and in a closed class',
        'public union Pet(Cat, List<Dog>) { public int Legs => 4; }\npublic closed class C { class D { [Fact] void M() { } } }',
        ['C', 'C+D', 'C+D.M'],
      ],
      ['that another file gives a class', '[TestClass] class C : Elsewhere { }', ['C']],
      ['once for overloads', 'class C { [Test] void M() { } [TestCase(1)] void M(int a) { } }', ['C', 'C.M']],
      [
        'beside code that is being typed',
        'class C { [Fact] void M() { var a = ; } [Fact] void N() { } }',
        ['C', 'C.M', 'C.N'],
      ],
      [
        'in classes that derive from each other',
        'class C : D { [Fact] void M() { } } class D : C { }',
        ['C', 'C.M', 'D', 'D.M'],
      ],
    ];
    for (const [situation, code, expected] of names) {
      it(situation, async () => {
        assert.deepEqual(
          (await testsIn(code)).map((test) => test.fullyQualifiedName),
          expected,
        );
      });
    }

    it('with their ranges, and tells a theory', async () => {
      const [, method] = await testsIn('class C {\n  [Theory]\n  void M(int a) { }\n}');
      assert.deepEqual(method, {
        kind: 'method',
        name: 'M',
        fullyQualifiedName: 'C.M',
        filter: 'FullyQualifiedName=C.M',
        range: { start: { line: 1, character: 2 }, end: { line: 2, character: 19 } },
        isParameterized: true,
      });
    });

    it('and puts lenses over each, also in a base class', async () => {
      const uri = await client().open(`abstract class B {
        [Fact] void M() { } }
        class C : B { }
        class D : B { }
        abstract class Lone {
        [Fact] void N() { } }`);
      const lenses = (await client().lenses(uri)).filter(({ command }) => command?.title === 'Debug');
      const names = ['B', 'B.M', 'C', 'D', 'Lone', 'Lone.N'];
      assert.deepEqual(
        lenses.map(({ range, command }) => [range.start.line, command?.arguments]),
        names.map((name, line) => [line, [{ uri, test: { names: [name] } }]]),
      );
    });
  });

  describe('reads a file that is not open', () => {
    const text = '#region Größen\nclass Größe {\n  [Fact] void Paßt() { }\n}\n#endregion\n';
    const savedAs = {
      'UTF-8': Buffer.from(text),
      'UTF-8 with a mark and CRLF': Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
      'CR alone': Buffer.from(text.replaceAll('\n', '\r')),
      'UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
      'UTF-8 with a Latin-1 comment': Buffer.concat([
        Buffer.from('/* Maß */ ', 'latin1'),
        Buffer.from(text.slice(text.indexOf('\n'))),
      ]),
    };
    for (const [form, bytes] of Object.entries(savedAs)) {
      it(`in ${form}`, async () => {
        const file = path.join(temporaryDirectory(), 'a b#.cs');
        fs.writeFileSync(file, bytes);
        const [, method] = flattened(await client().tests(uriOf(file)));
        assert.deepEqual([method.fullyQualifiedName, method.range.start], ['Größe.Paßt', { line: 2, character: 2 }]);
      });
    }

    it('and says why it cannot read the names in a Latin-1 one', async () => {
      const file = path.join(temporaryDirectory(), 'Old.cs');
      fs.writeFileSync(file, text, 'latin1');
      const logged: string[] = [];
      client().connection.onNotification('window/logMessage', ({ message }: { message: string }) => {
        logged.push(message);
      });
      await client().tests(uriOf(file));
      assert.match(logged.join(), /Old\.cs has unreadable characters.*saved as UTF-8/);
    });

    it('and finds nothing in one that is gone', async () => {
      assert.deepEqual(await client().tests(uriOf(path.join(temporaryDirectory(), 'Gone.cs'))), []);
    });
  });

  it('follows edits, and goes back to the disk when a file is closed', async () => {
    const file = path.join(temporaryDirectory(), 'C.cs');
    const text = 'class Saved { [Fact] void M() { } }';
    fs.writeFileSync(file, text);
    const uri = await client().open(text, uriOf(file));
    const range = { start: { line: 0, character: 6 }, end: { line: 0, character: 11 } };
    const change = { textDocument: { uri, version: 2 }, contentChanges: [{ range, text: 'Edited' }] };
    await client().connection.sendNotification('textDocument/didChange', change);
    assert.equal((await client().tests(uri))[0].name, 'Edited');
    await client().connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
    assert.equal((await client().tests(uri))[0].name, 'Saved');
  });

  it('ends when its editor goes away', async () => {
    const abandoned = new LanguageClient();
    await abandoned.initialized;
    abandoned.process.stdin.end();
    assert.deepEqual(await abandoned.exited, [1, null]);
  });
});
