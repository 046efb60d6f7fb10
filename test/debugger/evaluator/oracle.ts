// Asks the C# compiler and the runtime what expressions are worth, by building a program that prints each of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, type Fixture, repositoryRoot, temporaryDirectory } from '../../support';

const NAME = 'ReaderOracle';

/** The JIT is slow on one method with thousands of try blocks. */
const CASES_IN_A_METHOD = 100;

function programText(locals: string[], cases: [id: number, expression: string][]): string[] {
  const declarations = locals.map((local) => `${local};`);
  const methods = Array.from({ length: Math.ceil(cases.length / CASES_IN_A_METHOD) }, (_, index) => [
    `static void Part${index}() {`,
    ...declarations,
    ...cases
      .slice(index * CASES_IN_A_METHOD, (index + 1) * CASES_IN_A_METHOD)
      .map(([id, text]) => `try { Report.Value(${id}, (${text})); } catch (Exception e) { Report.Thrown(${id}, e); }`),
    '}',
  ]);
  return [
    '#nullable disable',
    'static class Program {',
    'static void Main() {',
    ...declarations,
    ...methods.map((_, index) => `Part${index}();`),
    'Console.WriteLine("end");',
    'return; // @ready',
    '}',
    ...methods.flat(),
    '}',
  ];
}

/**
 * A program that prints a line for each expression that compiles, and then reaches the marker `ready` with the same
 * locals. The compiler's verdict on the others is in `rejected`.
 */
export async function buildOracle(
  locals: string[],
  expressions: string[],
): Promise<{ fixture: Fixture; rejected: Map<number, string> }> {
  const sourceDirectory = temporaryDirectory();
  const folder = path.join(sourceDirectory, NAME);
  fs.cpSync(path.join(repositoryRoot, 'test', 'fixtures', NAME), folder, { recursive: true });
  const rejected = new Map<number, string>();
  for (;;) {
    const accepted = [...expressions.entries()].filter(([id]) => !rejected.has(id));
    const lines = programText(locals, accepted);
    fs.writeFileSync(path.join(folder, 'Program.cs'), lines.join('\n'));
    try {
      return { fixture: await compile(NAME, { sourceDirectory }), rejected };
    } catch (error) {
      const diagnostics = [...String(error).matchAll(/Program\.cs\((\d+),\d+\): error (.*)/g)];
      if (diagnostics.length === 0) throw error;
      for (const [diagnostic, line, message] of diagnostics) {
        const id = /Report\.Value\((\d+)/.exec(lines[Number(line) - 1])?.[1] ?? assert.fail(diagnostic);
        rejected.set(Number(id), message);
      }
    }
  }
}
