// Holds the reader to the real compiler and runtime. SHARPSTEP_TEST_SEED picks other expressions.
import assert from 'node:assert/strict';
import { Refusal } from '../../../adapter/errors/client';
import { quoteString } from '../../../adapter/values/text/literals';
import { debug, type Program } from '../../support';
import { generateExpressions, LOCALS } from './generator';
import { buildOracle } from './oracle';

const SEED = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const COUNT = 4000;

const REJECTED = 'does not compile';
const DECLINED = 'declined';

const KEYWORDS = new Map(
  `Boolean bool, Char char, SByte sbyte, Byte byte, Int16 short, UInt16 ushort, Int32 int, UInt32 uint, Int64 long,
  UInt64 ulong, IntPtr nint, UIntPtr nuint, Single float, Double double, Decimal decimal, String string, Object object`
    .split(/,\s+/)
    .map((pair) => pair.split(' ') as [string, string]),
);

/** The outcome of each expression that the program printed, by its number. */
function printedOutcomes(stdout: string): Map<number, string> {
  return new Map(
    stdout
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => {
        const [id, type, value] = line.split('\t');
        const codes = value.startsWith('text') ? (value.match(/\d+/g) ?? []) : undefined;
        const text = codes ? quoteString(String.fromCharCode(...codes.map(Number))) : value;
        return [Number(id), `${type.replace(/\w+/, (name) => KEYWORDS.get(name) ?? name)} ${text}`];
      }),
  );
}

async function readerOutcome(program: Program, expression: string): Promise<string> {
  try {
    const { type, result } = await program.evaluate(expression, { context: 'hover' });
    return `${type} ${result.replace(/^(\d+) '.*'$/, '$1')}`;
  } catch (error) {
    if (!(error instanceof Refusal) || /error of its own/.test(error.message)) throw error;
    const exception = /throws System\.(\w+)/.exec(error.message)?.[1];
    if (exception) return `throws ${exception}`;
    return /does not guess|depends on interning|Only compiled code can (evaluate|infer)|without running code/.test(
      error.message,
    )
      ? DECLINED
      : REJECTED;
  }
}

describe('the reader and the C# compiler', () => {
  it(`agree on the value, type, exception or rejection of ${COUNT} generated expressions`, async () => {
    const expressions = generateExpressions(SEED, COUNT);
    const { fixture, rejected } = await buildOracle(LOCALS, expressions);
    const program = await debug(fixture, { breakAt: 'ready' });
    await program.waitForOutput(/^end$/m);
    const printed = printedOutcomes(program.output.stdout.replace(/^end$/m, ''));
    const outcomes = await Promise.all(expressions.map((expression) => readerOutcome(program, expression)));

    const declined = outcomes.filter((outcome) => outcome === DECLINED).length;
    const disagreements = outcomes.flatMap((outcome, id) =>
      outcome === DECLINED || outcome === (printed.get(id) ?? REJECTED)
        ? []
        : [`${expressions[id]}\n  C#: ${printed.get(id) ?? rejected.get(id)}\n  reader: ${outcome}`],
    );
    console.log(`      seed ${SEED}: ${printed.size} compile, ${rejected.size} do not, ${declined} declined`);
    assert.equal(disagreements.length, 0, disagreements.join('\n'));
    assert.ok(printed.size >= 2000, 'too few of the expressions compile');
    assert.ok(declined <= COUNT / 100, 'the reader declines too much');
  });
});
