// A program that sets chosen links of a statement to null, and so knows which one the statement meets first.
import { isRuntimeAsync } from '../../support';

/** The statement, and then its links in the order in which it needs them. `~` marks one that need not be named. */
const statements: string[][] = [
  ['Use(a.Field.Field.Value);', 'a', 'a.Field', 'a.Field.Field'],
  ['Use(a.Auto.Auto.Name.Length);', 'a', 'a.Auto', 'a.Auto.Auto', 'a.Auto.Auto.Name'],
  ['Use(a.Virtual.Counted.Field.Value);', 'a', 'a.Virtual', '~a.Virtual.Counted', '~a.Virtual.Counted.Field'],
  ['Use(a.Counted.Counted.Auto.Get(1));', 'a', 'a.Counted', 'a.Counted.Counted', 'a.Counted.Counted.Auto'],
  ['Use(a.Field.Value + b.Field.Value);', 'a', 'a.Field', 'b', 'b.Field'],
  ['a.Field.Value = b.Auto.Value;', 'a', 'b', 'b.Auto', 'a.Field'],
  ['a.Auto.Take(b.Field.Value, b.Auto.Name.Length);', 'a', 'b', 'b.Field', 'b.Auto', 'b.Auto.Name', 'a.Auto'],
  ['a.Field.Value += b.Value;', 'a', 'a.Field', 'b'],
  ['Use(a.Get(1).Get(2).Value);', 'a', 'a.Get(1)', 'a.Get(1).Get(2)'],
  ['Use(a.Items[i].Items[0].Value);', 'a', 'a.Items', 'a.Items[i]', 'a.Items[i].Items', 'a.Items[i].Items[0]'],
  ['Use(a.Items.Length);', 'a', 'a.Items'],
  ['a.Items[0] = b.Field;', 'a', 'b', 'a.Items'],
  ['Use(a.Grid[0, i].Value);', 'a', 'a.Grid', 'a.Grid[0, i]'],
  ['Use(a.List[i].Auto.Value);', 'a', 'a.List', 'a.List[i]', 'a.List[i].Auto'],
  ['Use(a.Map["key"].Value);', 'a', 'a.Map', 'a.Map["key"]'],
  ['Use((int)a.Boxed + b.Value);', 'a', 'a.Boxed', 'b'],
  ['Use(((Node)a.Object).Field.Value);', 'a', 'a.Object', '((Node)a.Object).Field'],
  ['Use(a.Face.Next.Value);', 'a', 'a.Face', 'a.Face.Next'],
  ['Use(a.Pair.Left.Value);', 'a', 'a.Pair.Left'],
  ['Use(a.Callback(b.Value));', 'a', 'b', 'a.Callback'],
  ['Func<int, Node> bound = a.Field.Fetch;', 'a', 'a.Field'],
  ['Use(Node.Shared.Field.Value + a.Value);', 'Node.Shared', 'Node.Shared.Field', 'a'],
  ['Use(a?.Field.Field?.Auto.Value);', 'a.Field', 'a.Field.Field.Auto'],
  ['Use(i > 0 ? a.Field.Value : b.Field.Value);', 'a', 'a.Field'],
  ['Node none = Nothing(); Use(none != null ? none.Value : b.Field.Value);', 'b', 'b.Field'],
  ['Node none = Nothing(); Use((none?.Value ?? 0) + b.Field.Value);', 'b', 'b.Field'],
  ['if (a.Field.Value >= 0 && b.Auto.Value >= 0) Use(1);', 'a', 'a.Field', 'b', 'b.Auto'],
  ['foreach (var each in a.Items) Use(each);', 'a', 'a.Items'],
  ['foreach (var each in a.List) Use(each);', 'a', 'a.List'],
  ['for (var n = 0; n < a.Field.Value + 1; n++) Use(n);', 'a', 'a.Field'],
  ['Use($"{a.Name.Length} of {b.Field.Name}");', 'a', 'a.Name', 'b', 'b.Field'],
  ['Use(new Node { Field = a.Field.Auto, Auto = b.Field });', 'a', 'a.Field', 'b'],
  ['Use(a.Last().Value);', 'a.Last()'],
  ['try { Use(1); } finally { Use(a.Field.Value); }', 'a', 'a.Field'],
  ['Use(First(a.Items).Value);', 'a', 'First(a.Items)'],
  ['Interlocked.Increment(ref a.Field.Value);', 'a', 'a.Field'],
  ['Use((a.Field ?? b.Field).Auto.Value);', 'a', '~a.Field.Auto'],
  // What memory holds at the throw is not what these have loaded.
  ['Use(a.Field.Drop(a) + b.Field.Value);', 'a', 'a.Field', 'b', 'b.Field'],
  ['a.Field.Take(Node.Fill(a), b.Value);', 'b', '~a.Field'],
  ['Use(a.Items[i++].Value);', '~a', '~a.Items', '~a.Items[i]'],
];

const asyncStatements: string[][] = [
  [
    'Use((await a.Load()).Field.Value);',
    'a',
    `${isRuntimeAsync ? '~' : ''}a.Load()`,
    'await a.Load()',
    '(await a.Load()).Field',
  ],
  ['a.Field.Take(await Later(), b.Value);', 'a', 'b', 'a.Field'],
];

/** Each has `a`, `b` and `i` in other homes. */
const settings: Record<string, (name: string, setUp: string, statement: string) => string> = {
  locals: (name, setUp, statement) =>
    `void ${name}(int k) { Node a = new(3), b = new(3); var i = 1;\n${setUp}\n${statement}\n}`,
  arguments: (name, setUp, statement) =>
    `void ${name}(int k) => ${name}(k, new(3), new(3), 1);\nstatic void ${name}(int k, Node a, Node b, int i) {\n${setUp}\n${statement}\n}`,
  fields: (name, setUp, statement) =>
    `void ${name}(int k) { (a, b, i) = (new(3), new(3), 1);\n${setUp}\n${statement}\n}`,
  lambda: (name, setUp, statement) =>
    `void ${name}(int k) { Node a = new(3); var i = 1; { Node b = new(3);\n${setUp}\nAction act = () => {\n${statement}\n}; act(); } }`,
  'local function': (name, setUp, statement) =>
    `void ${name}(int k) { Node a = new(3), b = new(3); var i = 1;\n${setUp}\nInner(); void Inner() {\n${statement}\n} }`,
  generic: (name, setUp, statement) =>
    `void ${name}(int k) => ${name}<Node>(k, new(3), new(3), 1);\nstatic void ${name}<T>(int k, T a, T b, int i) where T : Node {\n${setUp}\n${statement}\n}`,
  async: (name, setUp, statement) =>
    `void ${name}(int k) => ${name}(k, new(3)).GetAwaiter().GetResult();\nasync Task ${name}(int k, Node a) { Node b = new(3); var i = 1;\n${setUp}\nawait Task.Yield();\n${statement}\n}`,
};

/** The place that holds what a link gives. */
const homeOf = (link: string): string =>
  link
    .replace(/^~/, '')
    .replace(/\(?await a\.Load\(\)\)?/, 'a.Loaded')
    .replace('.Load()', '.Loading')
    .replace(/\.(Get\(\d\)|Last\(\)|Virtual|Counted|Next)/g, '.Behind')
    .replace(/^First\((.+)\)$/, '$1[0]')
    .replace('a.Face.Behind', '((Node)a.Face).Behind');

export interface NullCase {
  title: string;
  /** The sentence that names the link. */
  truth: string;
  mayBeUnnamed: boolean;
}

const library = `
interface IFace { Node Next { get; } }
struct Pair { public Node Left; }
static class Extensions { public static Node Last(this Node node) => node.Behind; }
class Node : IFace
{
    public static Node Shared;
    static int reads;
    public Node Field, Behind, Loaded;
    public Node Auto { get; set; }
    public Node[] Items;
    public Node[,] Grid;
    public List<Node> List;
    public Dictionary<string, Node> Map;
    public object Boxed = 1, Object;
    public IFace Face;
    public Pair Pair;
    public Func<int, int> Callback = number => number;
    public Task<Node> Loading = Task.FromResult<Node>(null);
    public string Name = "name";
    public int Value;

    public Node() { }
    public Node(int depth)
    {
        if (depth-- == 0) return;
        (Field, Behind, Loaded, Auto, Object, Face, Pair.Left) = (new(depth), new(depth), new(depth), new(depth), new Node(depth), new Node(depth), new(depth));
        (Items, List, Map, Grid) = ([new(depth), new(depth)], [new(), new(depth)], new() { ["key"] = new() }, new Node[,] { { new(), new() } });
    }

    public virtual Node Virtual => Behind;
    public Node Next => Behind;
    public Node Counted { get { reads++; return Behind; } }
    public Node Get(int number) => Behind;
    public virtual Node Fetch(int number) => Behind;
    public Task<Node> Load() => Loading is null ? null : Task.FromResult(Loaded);
    public void Take(int one, int other) { }
    public int Drop(Node owner) { owner.Field = null; return 0; }
    public static int Fill(Node owner) { owner.Field = new(); return 0; }
}`;

/** With `isThorough`, each statement in each setting. Otherwise the settings take turns. */
export function nullProgram(isThorough: boolean): { source: string; cases: NullCase[] } {
  const names = Object.keys(settings);
  const rows = [
    ...statements.flatMap((row, index) =>
      (isThorough ? names : [names[index % names.length]]).map((setting) => ({ row, setting })),
    ),
    ...asyncStatements.map((row) => ({ row, setting: 'async' })),
  ];
  const [methods, runs, cases]: [string[], string[], NullCase[]] = [[], [], []];
  for (const [number, { row, setting }] of rows.entries()) {
    const [statement, ...links] = row;
    // The longest first, as it is reached through the others.
    const setUp = links
      .map((link, index) => ({ home: homeOf(link), index }))
      .sort((one, other) => other.home.length - one.home.length)
      .map(({ home, index }) => `if ((k & ${1 << index}) != 0) ${home} = null;`);
    methods.push(`public ${settings[setting](`M${number}`, `Node.Shared = new(2); ${setUp.join(' ')}`, statement)}`);
    for (const [index, link] of links.entries()) {
      const [alone, withLater] = [1 << index, (1 << links.length) - (1 << index)];
      for (const mask of new Set(isThorough ? [alone, withLater] : [(number + index) % 2 ? alone : withLater])) {
        const text = link.replace(/^~/, '');
        runs.push(`Run(cases.M${number}, ${mask});`);
        cases.push({
          title: `${statement} with ${mask.toString(2)}, in ${setting}`,
          truth: `${text} ${/\w\(.*\)$/.test(text) ? 'returned' : 'is'} null.`,
          mayBeUnnamed: link.startsWith('~'),
        });
      }
    }
  }
  const source = `#nullable disable
#pragma warning disable
var cases = new Cases();
${runs.join('\n')}
static void Run(Action<int> method, int k)
{
    try { method(k); } catch (NullReferenceException) { return; }
    Environment.Exit(1);
}
class Cases
{
Node a, b;
int i;
static void Use(object value) { }
static Node Nothing() => null;
static T First<T>(T[] items) => items[0];
static async Task<int> Later() { await Task.Yield(); return 1; }
${methods.join('\n')}
}
${library}`;
  return { source, cases };
}
