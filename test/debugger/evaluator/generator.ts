// Random C# expressions over a fixed set of locals. Operands mostly suit their operator, so that most of them compile.
import fc from 'fast-check';

type Family = 'integer' | 'real' | 'money' | 'bool' | 'text' | 'day' | 'flags' | 'boxed';

const list = (text: string) => text.split(/;\s*/);

const DECLARATIONS: Record<Family, string[]> = {
  integer: list(`sbyte sb = -128; byte b = 200; short sh = -12345; ushort us = 65535; char c = 'é'; int i = 7;
    int zero = 0; int minus = -1; int least = int.MinValue; int most = int.MaxValue; uint u = 4000000000; uint three = 3;
    long l = -9007199254740993; long leastLong = long.MinValue; ulong ul = 18446744073709551557; ulong ten = 10;
    nint n = -77; nuint nu = 12345; int? someInt = 41; int? noInt = null; byte? someByte = 9; long? someLong = 1L << 40;
    uint? noUint = null; char? someChar = 'x'`),
  real: list(`float f = 0.1f; float bigFloat = 3e38f; double d = -2.75; double tiny = 5e-324; double huge = 1.5e19;
    double nan = double.NaN; double minusZero = -0.0; double? someDouble = 1e15; float? noFloat = null`),
  money: list(`decimal m = 19.990m; decimal third = 1m / 3; decimal debt = -7922816251426433759354395033.5m;
    decimal nothing = 0.00m; decimal? someMoney = 0.005m; decimal? noMoney = null`),
  bool: list('bool yes = true; bool no = false; bool? maybe = true; bool? unknown = null; bool? never = false'),
  text: list('string s = "héllo"; string empty = ""; string noText = null; string copy = new string("héllo")'),
  day: list('Day day = Day.Wed; Day? someDay = Day.Tue; Day? noDay = null'),
  flags: list('Rights rights = Rights.Read | Rights.Own; Rights? noRights = null'),
  boxed: list('object boxedInt = 5; object boxedDay = Day.Thu; object boxedText = "héllo"; object noObject = null'),
};

export const LOCALS = [...Object.values(DECLARATIONS).flat(), 'int[] items = { 3, -1, 4 }', 'Size size = Size.Large'];

const OTHER_LEAVES: Record<Family, string[]> = {
  integer: list(`0; 1; 2; -1; 5; 31; 33; 64; 255; 1000; 0xFFFFFFFF; 2147483647; -2147483648; 1u; 3L; 7UL; 'a'; 1L << 62;
    int.MinValue; long.MaxValue; ulong.MaxValue; byte.MaxValue; Limits.Few; Limits.Many; sizeof(long); default(int?);
    default(short); items.Length; items[^1]; s.Length; noText?.Length; someInt.Value; noInt.Value; (byte)size`),
  real: list('0.0; 0.5; 1e10; 2.5f; 1e-7f; 16777217f; 255.9; double.MaxValue; float.Epsilon; Limits.Third'),
  money: list('0m; 1m; 2.50m; 0.0001m; 1e20m; 7m; 1e-28m; decimal.MaxValue; decimal.MinusOne; Limits.Rate'),
  bool: list('true; false; noInt.HasValue'),
  text: list(String.raw`"a"; ""; "héllo"; @"\"; "\n"; Limits.Word; string.Empty; nameof(items.Length)`),
  day: list('Day.Mon; Day.Thu; Limits.First; default(Day)'),
  flags: list('Rights.None; Rights.Read; Rights.Write; Rights.Own'),
  boxed: list('(object)s; (object)someInt; (object)noInt; (object)m; (object)size'),
};

const ARITHMETIC = '+ | - | * | / | %';
const COMPARISON = '== | != | < | <= | > | >=';
const INTEGER_TYPE = 'sbyte | byte | short | ushort | char | int | uint | long | ulong | nint | nuint | int? | long?';

/** `#family` is an operand of that family, and `«a | b»` is a choice. */
const FORMS: Record<Family, string[]> = {
  integer: [
    ...Array<string>(3).fill(`#integer «${ARITHMETIC}» #integer`),
    '#integer «& | ^ | |» #integer',
    '#integer «<< | >> | >>>» «#integer | i | 33 | minus | someByte»',
    '«- | + | ~»#integer',
    `(«${INTEGER_TYPE}»)«#integer | #integer | #real | #money | #day | #flags»`,
    '«(int) | (int?) | (long)»#boxed',
    '«#boxed | #integer» as «int? | long?»',
    '«- | ~ | (long?) | (byte) | 1 + | noInt ?? »(#bool ? «1 | u | null | default» : «sb | ul | null | someInt»)',
    '#day - #day',
    '«items | s»[#integer]',
  ],
  real: [
    `#real «${ARITHMETIC}» «#real | #integer»`,
    `#integer «${ARITHMETIC}» #real`,
    '-#real',
    '(«float | double | double?»)«#integer | #real | #money»',
  ],
  money: [
    `#money «${ARITHMETIC}» «#money | #money | #integer»`,
    `#integer «${ARITHMETIC}» #money`,
    '-#money',
    '(«decimal | decimal?»)«#integer | #real»',
  ],
  bool: [
    `#integer «${COMPARISON}» «#integer | #real | #money»`,
    `«#real | #money» «${COMPARISON}» «#integer | d | m»`,
    `#day «${COMPARISON}» «#day | 0»`,
    '#text «== | !=» #text',
    '#bool «&& | || | & | | | ^ | == | !=» #bool',
    '#bool «&& | ||» #bool',
    '!#bool',
    '«#integer | #text | #day | #money» «== | !=» default',
    '«#boxed | #text» «== | !=» #boxed',
    '«#integer | #text | #boxed | #day | #bool» «== | != | is | is not» null',
    '«#integer | #boxed | #day» is «int | long | string | object | Day | 5 | Day.Thu»',
    '«#integer | #real | #money» is «> 0 | <= 7 | not 1 | >= 1 and < 100 | 0 or 7»',
  ],
  text: [
    '#text + «#text | #text | c | #bool | b | someInt | null»',
    '«c | u | yes | #day | #flags» + #text',
    '$"{(«c | yes | b | someInt | #day | #text»)«,5 | ,-3 | »}."',
    '#boxed as string',
  ],
  day: ['#day «+ | -» #integer', '#integer + #day', '(«Day | Day?»)«#integer | #boxed | size»'],
  flags: ['#flags «& | ^ | |» #flags', '~#flags', '(Rights)#integer'],
  boxed: ['(object)«#integer | #text | #day | #real»'],
};

const NULLABLE: Record<Family, string> = {
  integer: 'noInt | someInt | someByte | noUint | someLong',
  real: 'someDouble | noFloat',
  money: 'someMoney | noMoney',
  bool: 'maybe | unknown',
  text: 'noText | s',
  day: 'someDay | noDay',
  flags: 'noRights',
  boxed: 'noObject | boxedInt',
};

const FAMILIES = Object.keys(FORMS) as Family[];

function formsOf(family: Family): string[] {
  const shared = [`#bool ? #${family} : #${family}`, `«${NULLABLE[family]} | #${family}» ?? #${family}`];
  return [...FORMS[family], ...FORMS[family], ...shared, `«checked | unchecked»(#${family})`];
}

function leavesOf(family: Family): string[] {
  const locals = DECLARATIONS[family].map((declaration) => declaration.split(' ')[1]);
  return [...locals, ...OTHER_LEAVES[family]].map((leaf) => (/^-| /.test(leaf) ? `(${leaf})` : leaf));
}

export function generateExpressions(seed: number, count: number): string[] {
  const [randoms] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
  const below = (limit: number) => randoms.next().value % limit;
  const pick = <T>(choices: T[]) => choices[below(choices.length)];

  function operand(suitable: Family, depth: number): string {
    const family = below(30) === 0 ? pick(FAMILIES) : suitable;
    if (depth === 0 || below(3) === 0) return pick(leavesOf(family));
    const inner = expression(family, depth - 1);
    // Some go without parentheses, so that precedence is tested too.
    return below(4) === 0 && /^[\w(]/.test(inner) && !/ (is|as) /.test(inner) ? inner : `(${inner})`;
  }

  function expression(family: Family, depth: number): string {
    return pick(formsOf(family))
      .replace(/«(.*?)»/g, (_, choices: string) => pick(choices.split(' | ')))
      .replace(/#(\w+)/g, (_, name: Family) => operand(name, depth));
  }

  const expressions = new Set<string>();
  const weighted: Family[] = [...FAMILIES, 'integer', 'integer', 'integer', 'bool', 'bool', 'real', 'money'];
  while (expressions.size < count) expressions.add(expression(pick(weighted), below(3)));
  return [...expressions];
}
