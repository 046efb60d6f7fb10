// Random methods that declare variables in every way, with probes among their statements. Compiled with WITNESS, a probe
// prints every variable that it could name. Otherwise it uses a few, so that the others may be left uncaptured or dead.
import fc from 'fast-check';
import { failure, int, lease, sharedCode, text, typeParameter, types, type VariableType } from './variable-types';

type Kind = 'plain' | 'async' | 'iterator' | 'asyncIterator';
const kinds: Kind[] = ['plain', 'plain', 'plain', 'async', 'iterator', 'asyncIterator'];

interface Variable {
  name: string;
  type: VariableType;
  /** The method, lambda or local function that declares it. */
  owner: Routine;
  is?: 'constant' | 'readOnly' | 'ref';
}

interface Routine {
  outer?: Routine;
  captured: Set<Variable>;
}

interface Block {
  routine: Routine;
  depth: number;
  /** Those that are assigned by now, and can be named. */
  visible: Variable[];
  /** All that it and the blocks around it declare, the later ones too. */
  declared: string[][];
  may: { await: boolean; yield: boolean; ref: boolean };
}

export interface Probe {
  /** The variables that Locals must have, and those that it may have. */
  required(): string[];
  allowed(): string[];
  /** Those of the methods around, which only a watch shows. */
  outerConstants: string[];
}

const deepest = 3;

class Generator {
  readonly lines: string[] = [];
  readonly probes: Probe[] = [];
  private readonly randoms: IterableIterator<number>;
  private functions = 0;
  private isGeneric = false;

  constructor(seed: number, methods: number) {
    this.randoms = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 4000 * methods }).values();
  }

  /** Writes a method, and gives the statement that runs it. */
  method(): string {
    const modifier = this.pick(['static', '']);
    this.isGeneric = this.below(3) === 0;
    this.lines.push('[MethodImpl(MethodImplOptions.NoInlining)]');
    const may = { await: false, yield: false, ref: false };
    const outside = { routine: { captured: new Set<Variable>() }, depth: -1, visible: [], declared: [], may };
    return this.routine(outside, modifier, 8).replace(/\bT\b/g, 'string');
  }

  private below(limit: number): number {
    return (this.randoms.next().value ?? 0) % limit;
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  private type(maySpan = false): VariableType {
    const all = this.isGeneric ? [...types, typeParameter, typeParameter] : types;
    return this.pick(all.filter(({ isSpan }) => maySpan || !isSpan));
  }

  private use({ routine }: Block, variable: Variable): string {
    for (let at = routine; at !== variable.owner && at.outer; at = at.outer) at.captured.add(variable);
    return variable.name;
  }

  private some(block: Block): string {
    if (block.visible.length === 0) return '5';
    const variable = this.pick(block.visible);
    return variable.type.toInt(this.use(block, variable));
  }

  private number(block: Block): string {
    const forms = [() => 'Probe.Next()', () => String(this.below(90)), () => `((${this.some(block)} + 3) & 255)`];
    return this.pick(forms)();
  }

  private value(block: Block, type: VariableType): string {
    const same = block.visible.filter((variable) => variable.type === type);
    return same.length > 0 && this.below(4) === 0 ? this.use(block, this.pick(same)) : type.from(this.number(block));
  }

  /** Blocks that stand side by side give the same names to different variables. */
  private declare(block: Block, type: VariableType, is?: Variable['is'], hides?: string): string {
    const names = block.declared.at(-1) ?? [];
    const name = hides ?? `${'abcdefghijklmnop'[block.declared.length]}${names.length}`;
    names.push(name);
    block.visible = [...block.visible.filter((each) => each.name !== name), { name, type, is, owner: block.routine }];
    return name;
  }

  private inner(block: Block, may: Partial<Block['may']> = {}): Block {
    return { ...block, depth: block.depth + 1, declared: [...block.declared, []], may: { ...block.may, ...may } };
  }

  private inFunction(block: Block, kind: Kind, isStatic = false): Block {
    const may = { await: kind.startsWith('async'), yield: /iterator/i.test(kind), ref: kind === 'plain' };
    const visible = block.visible.filter(({ is, type }) =>
      isStatic ? is === 'constant' : is !== 'ref' && !type.isSpan,
    );
    return { ...this.inner(block, may), visible, routine: { outer: block.routine, captured: new Set() } };
  }

  private probe(block: Block, end = ';'): void {
    const { visible, routine, declared } = block;
    const id = this.probes.length;
    const told = visible.map(({ name, type }) => `, ("${name}", ${name}${type.isSpan ? '.ToString()' : ''})`);
    const used = Array.from({ length: this.below(4) }, () => ` + ${this.some(block)}`);
    this.lines.push('#if WITNESS', `Probe.Tell(${id}${told.join('')})${end}`, '#else');
    this.lines.push(`Probe.At(${id}${used.join('')})${end} // @probe-${id}`, '#endif');
    const isAtHand = (each: Variable) =>
      each.owner === routine || (each.is !== 'constant' && routine.captured.has(each));
    this.probes.push({
      required: () => visible.filter(isAtHand).map(({ name }) => name),
      allowed: () => ['this', '$exception', ...declared.flat()],
      outerConstants: visible.filter(({ is, owner }) => is === 'constant' && owner !== routine).map(({ name }) => name),
    });
  }

  private statements(block: Block, count: number): void {
    this.probe(block);
    for (let left = count; left > 0; left--) {
      const nests = block.depth < deepest && this.below(2 + block.depth) === 0;
      const choices = nests ? [...this.blocks(block), ...this.functionsIn(block)] : this.simpleStatements(block);
      this.pick(choices.filter((choice) => choice !== false))();
      this.probe(block);
    }
  }

  private body(head: string, block: Block, ending = ''): void {
    this.lines.push(head, '{');
    this.statements(this.inner({ ...block, depth: block.depth - 1 }), block.depth === 0 ? 6 : 1 + this.below(2));
    this.lines.push(ending, '}');
  }

  private simpleStatements(block: Block): ((() => unknown) | false)[] {
    const { may } = block;
    const write = (line: string) => this.lines.push(line);
    const declaring =
      (type: VariableType, line: (name: string, value: string) => string, is?: Variable['is']) => () => {
        const value = this.value(block, type);
        write(line(this.declare(block, type, is), value));
      };
    const type = this.type();
    const local = this.type(may.ref);
    const changeable = block.visible.filter(({ is }) => is === undefined || is === 'ref');
    const assign = () => {
      const variable = this.pick(changeable);
      const isPartly = variable.type.name === 'Wide';
      const assigned = isPartly ? `.A = ${this.number(block)}` : ` = ${this.value(block, variable.type)}`;
      write(`${this.use(block, variable)}${assigned};`);
    };
    return [
      declaring(local, (name, value) => `${local.name} ${name} = ${value};`),
      declaring(type, (name, value) => `Probe.Give<${type.name}>(${value}, out var ${name});`),
      declaring(type, (name, value) => `if ((object)${value} is not ${type.name} ${name}) throw null;`),
      declaring(type, (name, value) => `var (${name}, ${this.declare(block, int)}) = (${value}, Probe.Next());`),
      () => write(`const int ${this.declare(block, int, 'constant')} = ${this.below(1000)};`),
      () => write(`const string ${this.declare(block, text, 'constant')} = "c${this.below(1000)}";`),
      may.ref && declaring(type, (name, value) => `ref var ${name} = ref (new[] { ${value} })[0];`, 'ref'),
      declaring(lease, (name, value) => `using var ${name} = ${value};`, 'readOnly'),
      changeable.length > 0 && assign,
      changeable.length > 0 && assign,
      may.await && (() => write('await Task.Yield();')),
      may.await && declaring(type, (name, value) => `var ${name} = await Task.FromResult(${value});`),
      may.yield && (() => write('yield return 1;')),
      may.yield && (() => write('yield return 2;')),
    ];
  }

  private blocks(block: Block): ((() => void) | false)[] {
    const type = this.type();
    const heading =
      (of: VariableType, head: (name: string, value: string) => string, may?: Partial<Block['may']>) => () => {
        const inner = this.inner(block, may);
        const value = this.value(block, of);
        this.body(head(this.declare(inner, of, 'readOnly'), value), inner);
      };
    return [
      heading(int, (name) => `for (var ${name} = 0; ${name} < 2; ${name}++)`),
      heading(type, (name, value) => `foreach (var ${name} in new[] { ${value} })`),
      heading(type, (name, value) => `foreach (var (${name}, _) in new[] { (${value}, 0) })`),
      heading(lease, (name, value) => `using (var ${name} = ${value})`),
      heading(
        failure,
        (name, value) =>
          `try { throw ${value}; } catch (Exception ${name})${this.pick(['', ` when (${name} != null)`])}`,
        { yield: false },
      ),
      () => this.body('try { Probe.Next(); } finally', this.inner(block, { yield: false })),
      () => this.body('lock (typeof(Probe))', this.inner(block, { await: false, yield: false })),
      () => {
        const inner = this.inner(block);
        const value = this.value(block, type);
        this.body(`while ((object)${value} is ${type.name} ${this.declare(inner, type)})`, inner, 'break;');
      },
      ...[0, 1].map(() => () => this.switchStatement(block)),
      () => this.switchExpression(block),
    ];
  }

  /** The value to switch over, and patterns of which one matches it. Some share a name, and some are tried in vain. */
  private cases(block: Block): { subject: string; cases: { inner: Block; pattern: string }[] } {
    const [type, other] = [this.type(), this.pick([int, text])];
    const subject = `((object)${this.value(block, type)}, (object)${this.value(block, other)}, Probe.Next() % 3)`;
    const cases = [0, 1, 2].map((turn) => {
      const inner = this.inner(block);
      if (this.below(3) === 0) inner.declared.at(-1)?.push('');
      const isFirst = this.below(2) === 0;
      const name = this.declare(inner, isFirst ? type : other);
      const parts = isFirst ? `${type.name} ${name}, _` : `_, ${other.name} ${name}`;
      if (this.below(2) === 0) return { inner, pattern: `(${parts}, ${turn})` };
      const rest = this.declare(inner, int);
      return { inner, pattern: `(${parts}, var ${rest}) when ${rest} == ${turn}` };
    });
    return { subject, cases };
  }

  private switchStatement(block: Block): void {
    const { subject, cases } = this.cases(block);
    this.lines.push(`switch ${subject}`, '{');
    for (const { inner, pattern } of cases) {
      this.lines.push(`case ${pattern}:`);
      this.probe(inner);
      if (this.below(2) === 0) this.lambda(inner, ';');
      else this.body('', inner);
      this.lines.push('break;');
    }
    this.lines.push('}');
  }

  private switchExpression(block: Block): void {
    const { subject, cases } = this.cases(block);
    this.lines.push(`_ = ${subject} switch`, '{');
    for (const { inner, pattern } of cases) {
      this.lines.push(`${pattern} =>`);
      if (this.below(2) === 0) this.lambda(inner, ',');
      else this.probe(inner, ',');
    }
    this.lines.push('_ => 0', '};');
  }

  private functionsIn(block: Block): (() => void)[] {
    const local = (modifier: string) => () => void this.lines.push(this.routine(block, modifier, 3));
    const lambda = () => this.lambda(block, ';');
    return [lambda, lambda, lambda, local(''), local(''), local('static'), () => this.query(block)];
  }

  private lambda(block: Block, end: string): void {
    const isAsync = this.below(3) === 0;
    const type = this.type();
    const inner = this.inFunction(block, isAsync ? 'async' : 'plain');
    const hidden = block.visible.length > 0 && this.below(3) === 0 ? this.pick(block.visible).name : undefined;
    const parameter = `(${type.name} ${this.declare(inner, type, undefined, hidden)}) =>`;
    this.body(isAsync ? `Probe.Wait(async ${parameter}` : `Probe.Run(${parameter}`, inner, isAsync ? '' : 'return 0;');
    this.lines.push(`, ${this.value(block, type)})${end}`);
  }

  private query(block: Block): void {
    const inner = this.inFunction(block, 'plain');
    const [first, second] = [this.type(), this.type()];
    const source = this.value(block, first);
    this.lines.push(`_ = (from ${this.declare(inner, first)} in new[] { ${source} }`);
    const value = second.from('Probe.Next()');
    this.lines.push(`let ${this.declare(inner, second)} = ${value}`, 'select');
    this.probe(inner, ').Sum();');
  }

  /** Writes a method or a local function, and gives the statement that runs it. */
  private routine(block: Block, modifier: string, mostParameters: number): string {
    const kind = this.pick(kinds);
    const name = `F${this.functions++}${this.isGeneric && block.depth < 0 ? '<T>' : ''}`;
    const inner = this.inFunction(block, kind, modifier === 'static');
    const parameters = Array.from({ length: this.below(mostParameters + 1) }, () => this.type(kind === 'plain'));
    const declared = parameters.map((type) => `${type.name} ${this.declare(inner, type)}`).join(', ');
    const call = `${name}(${parameters.map((type) => this.value(block, type)).join(', ')})`;
    const [returned, ending, run] = {
      plain: ['int', 'return 0;', `${call};`],
      async: ['async Task', '', `${call}.Wait();`],
      iterator: ['IEnumerable<int>', 'yield break;', `${call}.Sum();`],
      asyncIterator: ['async IAsyncEnumerable<int>', 'yield break;', `Probe.Drain(${call}).Wait();`],
    }[kind];
    this.body(`${modifier} ${returned} ${name}(${declared})`, inner, ending);
    return run;
  }
}

export function variableMethods(seed: number, count: number): { source: string; probes: Probe[] } {
  const generator = new Generator(seed, count);
  const runs = Array.from({ length: count }, () => generator.method());
  const source = [
    ...['using System.Runtime.CompilerServices;', 'class Subject', '{', ...generator.lines],
    ...['void Run()', '{', ...runs, '}', 'static void Main() => new Subject().Run();', '}', sharedCode],
  ];
  return { source: source.join('\n'), probes: generator.probes };
}
