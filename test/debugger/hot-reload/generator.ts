// A program that changes at random. Each round of it computes all that it has, from one object that outlives the edits.
import fc from 'fast-check';

/** Each gives a declaration in `Model`, and how to use it. `body` is an expression of the number `x`. */
const kinds = {
  method: (name, body) => [`public int ${name}(int x) => ${body};`, (x) => `${name}(${x})`],
  property: (name, body) => [`public int ${name} { get { var x = Base; return ${body}; } }`, () => name],
  field: (name, body) => [
    `int _${name}; public int ${name}(int x) { _${name} = ${body}; return _${name}; }`,
    (x) => `${name}(${x})`,
  ],
  lambda: (name, body) => [
    `public int ${name}(int y) => new[] { 1, y }.Sum(x => ${body} + y);`,
    (x) => `${name}(${x})`,
  ],
  iterator: (name, body) => [
    `public IEnumerable<int> ${name}(int x) { yield return x; yield return ${body}; }`,
    (x) => `${name}(${x}).Sum()`,
  ],
  async: (name, body) => [
    `public async Task<int> ${name}(int x) { await Task.CompletedTask; return ${body}; }`,
    (x) => `${name}(${x}).Result`,
  ],
  generic: (name, body) => [
    `public int ${name}<T>(T item, int x) => $"{item}".Length + ${body};`,
    (x) => `${name}("text", ${x})`,
  ],
  type: (name, body) => [
    `public record Of${name}(int Value); public Of${name} ${name}(int x) => new(${body});`,
    (x) => `${name}(${x}).Value`,
  ],
} satisfies Record<string, (name: string, body: string) => [string, (x: string) => string]>;

interface Member {
  name: string;
  kind: keyof typeof kinds;
  body: string;
}

const declared = ({ name, kind, body }: Member) => kinds[kind](name, body)[0];
const used = ({ name, kind, body }: Member, x: string) => kinds[kind](name, body)[1](x);

export class ChangingProgram {
  private readonly members: Member[] = [];
  private locals: { name: string; value: string }[] = [];
  private blankLines = [0, 0, 0];
  private offset = 1;
  private names = 0;
  private readonly below: (limit: number) => number;

  constructor(seed: number) {
    const [randoms] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
    this.below = (limit) => randoms.next().value % limit;
    for (const kind of Object.keys(kinds) as Member['kind'][]) this.addMember(kind);
    this.addLocal();
  }

  /** What a round prints, each on a line after its own text. */
  get expressions(): string[] {
    const members = this.members.map((member) => `model.${used(member, 'first')}`);
    return ['first', ...this.locals.map(({ name }) => name), ...members];
  }

  get text(): string {
    const [top, inRound, inModel] = this.blankLines.map((count) => '\n'.repeat(count));
    const prints = this.expressions.map((each) => `Console.WriteLine(${JSON.stringify(`${each} = `)} + ${each});`);
    return `${top}static class Program
{
    static void Main(string[] args)
    {
        var model = new Model();
        do Round(model); while (args.Length == 0);
    }

    static void Round(Model model)
    {
        var start = 4;${inRound}
        var first = Callee(start); // @caller
        ${this.locals.map(({ name, value }) => `var ${name} = ${value};`).join('\n        ')}
        ${prints.join('\n        ')}
        Console.WriteLine("end"); // @computed
    }

    static int Callee(int start)
    {
        var doubled = start * 2;
        return doubled + ${this.offset}; // @callee
    }
}

class Model
{
    public int Base = 3;${inModel}
    ${this.members.map(declared).join('\n    ')}
}
`;
  }

  /** Makes one to three changes, of which the last always changes the code. */
  change(): void {
    const changes = [
      () => this.addMember(this.pick(Object.keys(kinds) as Member['kind'][])),
      () => this.changeBody(),
      () => this.changeBody(),
      () => this.addLocal(),
      () => (this.offset += 1 + this.below(5)),
    ];
    const others = [
      () => (this.blankLines = this.blankLines.map(() => this.below(4))),
      () => (this.locals = this.locals.filter(() => this.below(3) > 0)),
    ];
    // Roslyn would take a member that goes and one that comes for the same, renamed.
    if (this.below(8) === 0 && this.removeMember()) return;
    for (let more = this.below(3); more > 0; more--) this.pick([...changes, ...others, ...others])();
    this.pick(changes)();
  }

  private pick<T>(choices: T[]): T {
    return choices[this.below(choices.length)];
  }

  /** It uses no later member, so nothing recurs. The count makes it unlike any before it. */
  private bodyAt(index: number): string {
    const inner = index > 0 && this.below(3) > 0 ? used(this.members[this.below(index)], 'x + 1') : 'x';
    return `(${inner} ${this.pick(['+', '-', '*', '^'])} ${this.below(90)} + ${this.names++}) % 1000`;
  }

  private addMember(kind: Member['kind']): void {
    this.members.push({ name: `M${this.names++}`, kind, body: this.bodyAt(this.members.length) });
  }

  private changeBody(): void {
    const index = this.below(this.members.length);
    this.members[index].body = this.bodyAt(index);
  }

  private addLocal(): void {
    const number = `model.${used(this.pick(this.members), 'start')}`;
    const value = this.pick([number, `${number} * 3L`, `${number} % 2 == 0`, `"t" + ${number}`]);
    this.locals.splice(this.below(this.locals.length + 1), 0, { name: `v${this.names++}`, value });
  }

  /** A type or a field cannot go without a restart. */
  private removeMember(): boolean {
    const uses = [...this.members.map(({ body }) => body), ...this.locals.map(({ value }) => value)].join();
    const index = this.members.findIndex(
      ({ name, kind }) => kind !== 'type' && kind !== 'field' && !new RegExp(`\\b${name}\\b`).test(uses),
    );
    return index >= 0 && this.members.splice(index, 1).length > 0;
  }
}
