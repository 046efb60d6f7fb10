// Random programs, each in two forms with the same lines. What stands between « and » is only in the instrumented one:
// `At` notes that a statement starts, and `Back` that it goes on after the user's code has run inside it. A step ends at both.
import { isRuntimeAsync } from '../../support';
import { Dice } from '../faults/walker';

export interface StepProgram {
  plain: string;
  instrumented: string;
  /** The lines that note themselves. Braces and the heads of loops do not. */
  noted: Set<number>;
}

/** Where a statement is being written. */
interface Place {
  /** How much more may be nested. */
  depth: number;
  canAwait?: boolean;
  /** An await that does suspend would let the library go on to its next callback, while a step stays with the call. */
  canSuspend?: boolean;
  canYield?: boolean;
  canReturn?: boolean;
  isInLoop?: boolean;
  /** Where a program is compiled for runtime-async, async iterators and some methods remain state machines. */
  isInStateMachine?: boolean;
}

type Kind = 'method' | 'property' | 'iterator' | 'async' | 'machine' | 'task' | 'asyncIterator';
type Choices = (false | undefined | (() => string))[];

export const instruments = `
using System.Runtime.CompilerServices;
static class Instruments
{
    public static readonly List<int> Lines = [];
    public static int Suspensions;
    static int mutes;
    public static bool At([CallerLineNumber] int line = 0) { if (mutes == 0) Lines.Add(line); return true; }
    public static T Then<T>(bool at, T value) => value;
    public static T Back<T>(T value, [CallerLineNumber] int line = 0) { if (Lines[^1] != line) At(line); return value; }
    public static void Back(Action call, [CallerLineNumber] int line = 0) { call(); Back(0, line); }
    public static T Started<T>(int before, T task, [CallerLineNumber] int line = 0) => before == Suspensions ? Back(task, line) : task;
    public static T StartedDirectly<T>(int before, T task, [CallerLineNumber] int line = 0) =>
        task is Task { IsFaulted: true } or ValueTask<int> { IsFaulted: true } ? task : Started(before, task, line);
    public sealed class Mute : IDisposable { public Mute() => mutes++; public void Dispose() => mutes--; }
}
namespace System.Runtime.CompilerServices
{
    sealed class RuntimeAsyncMethodGenerationAttribute(bool runtimeAsync) : Attribute;
}`;

/** A plain delay can be over by the time that it is awaited, and would then not suspend. */
const suspensions = ['Task.Yield()', 'Task.Delay(1).ConfigureAwait(ConfigureAwaitOptions.ForceYielding)'];

const back = (call: string): string => `«Back(»${call}«)»`;
const backFromVoid = (call: string): string => `«At(); Back(() => { »${call};« });»`;
const noting = (expression: string): string => `«Then(At(), »${expression}«)»`;

class Writer {
  readonly members: string[] = [];
  private names = 0;

  constructor(
    private readonly dice: Dice,
    private readonly passesProperties: boolean,
  ) {}

  /** So that whatever it throws, the next one runs. */
  guarded(place: Place): string {
    return `try\n${this.block(place)}\ncatch (Exception)\n{\n«At(); »S += 3;\n}`;
  }

  private choose(choices: Choices): string {
    return this.dice.pick(choices.filter((choice) => !!choice))();
  }

  private name(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  private condition(): string {
    return `++S % ${2 + this.dice.below(2)} == 0`;
  }

  private when(statement: string): string {
    return `if (${noting(this.condition())})\n{\n«At(); »${statement}\n}`;
  }

  private statements(place: Place): string {
    return Array.from({ length: 1 + this.dice.below(2) }, () => this.statement(place)).join('\n');
  }

  private block(place: Place, last = ''): string {
    return `{\n${this.statements(place)}\n${last}\n}`;
  }

  private body(place: Place): string {
    return this.block({ ...place, canReturn: true }, '«At(); »return S % 5;');
  }

  /** What follows the parameters of a function that gives an `int`. The line is its own, as the stops in it are. */
  private arrow(depth: number): string {
    return `=>\n${noting(this.dice.below(3) ? this.choose([() => '++S % 5', () => 'S']) : this.value({ depth }))}\n`;
  }

  private definition(depth: number): string {
    return this.dice.below(2) ? `${this.arrow(depth)};` : `\n${this.body({ depth })}`;
  }

  private lambda(depth: number, parameters = this.name('x')): string {
    return `${parameters} ${this.dice.below(3) ? this.arrow(depth) : `=>\n${this.body({ depth })}\n`}`;
  }

  private getter(depth: number): string {
    const mute = this.passesProperties ? '«using var mute = new Mute();»' : '';
    return `{ get\n{${mute}${this.body({ depth }).slice(1)}\n}`;
  }

  private member(kind: Kind, depth: number): string {
    const name = this.name(kind);
    const suspending = { depth, canAwait: true, canSuspend: true };
    // The last statement tells that the iterator has been asked once more.
    const items = (place: Place): string =>
      this.block({ ...place, canYield: true, isInStateMachine: true }, '«At(); »yield return 1;\n«At(); »S++;');
    const texts = {
      method: () => `int ${name}(int n) ${this.definition(depth)}`,
      property: () => `int ${name} ${this.getter(depth)}`,
      iterator: () => `IEnumerable<int> ${name}()\n${items({ depth })}`,
      async: () => `async ${this.dice.pick(['Task', 'ValueTask'])}<int> ${name}()\n${this.body(suspending)}`,
      machine: () => `async Task<int> ${name}()\n${this.body({ ...suspending, isInStateMachine: true })}`,
      task: () => `Task<int> ${name}()\n${this.block({ depth }, '«At(); »return Task.FromResult(S % 5);')}`,
      asyncIterator: () => `async IAsyncEnumerable<int> ${name}()\n${items(suspending)}`,
    };
    const text = texts[kind]();
    const attribute =
      kind === 'machine' ? '[System.Runtime.CompilerServices.RuntimeAsyncMethodGeneration(false)] ' : '';
    this.members.push(`${attribute}static ${text}`);
    return name;
  }

  /** Gives an expression that makes one. */
  private instance(base: string, members: string, keyword = 'class'): string {
    const name = this.name('Type');
    this.members.push(`${keyword} ${name} : ${base}\n{\n${members}\n}`);
    return `new ${name}()`;
  }

  private func(depth: number): string {
    return this.dice.below(4) ? this.lambda(depth) : this.member('method', depth);
  }

  private libraryCall(depth: number): string {
    const func = (): string => this.func(depth);
    const failing = (): string => {
      const failure = this.when('throw new FormatException();');
      const cleaned = `try\n{\n${failure}\n}\nfinally\n${this.block({ depth })}`;
      return `${this.name('x')} =>\n{\n${this.dice.pick([failure, cleaned])}${this.body({ depth }).slice(1)}\n`;
    };
    const test = (): string => `${this.name('x')} =>\n${noting(this.condition())}\n`;
    const pair = (): string => this.lambda(depth, `(${this.name('x')}, ${this.name('x')})`);
    const defined = (): string => this.definition(depth);
    const iterator = (): string => `${this.member('iterator', depth)}()`;
    return this.choose([
      () => `Numbers.Count(${test()})`,
      () => `Numbers.Where(${test()}).Select(${func()}).ToList().Count`,
      () => `Numbers.Select(${func()}).Select(${func()}).Sum()`,
      () => `Numbers.Aggregate(0, ${pair()})`,
      () => `Numbers.OrderBy(${func()}).ToArray()[0]`,
      () =>
        `Numbers.Order(${this.instance('IComparer<int>', `public int Compare(int a, int b) ${defined()}`)}).First()`,
      () => {
        const members = `public bool Equals(int a, int b) =>\n${noting('a == b')};\npublic int GetHashCode(int a) ${defined()}`;
        return `new HashSet<int>(Numbers, ${this.instance('IEqualityComparer<int>', members)}).Count`;
      },
      () => {
        const text = (): string =>
          this.instance('object', `public override string ToString() =>\n${noting('"text"')};`);
        return `string.Join(",", ${text()}, ${text()}).Length`;
      },
      () => `${iterator()}.Select(${func()}).Sum()`,
      () => `${iterator()}.First()`,
      () => {
        const members = `int given;\npublic override bool MoveNext() =>\n${noting('given++ < 2')};`;
        return `${this.instance('Cursor', `${members}\npublic override int Current ${this.getter(depth)}`)}.Sum()`;
      },
      () => `new Lazy<int>(${this.lambda(depth, '()')}).Value`,
      () => `((Func<int, int>)(${func()}) + (${func()}) + (${func()}))(1)`,
      () => `(int)new Func<int, int>(${func()}).DynamicInvoke(1)!`,
      () => `Emitted(${func()})`,
      () => `Through(${func()})`,
      () => `StepLibrary.${this.dice.pick(['TailCall', 'Spin'])}(${func()})`,
      () => `StepLibrary.Retry(${failing()})`,
      () => `StepLibrary.Retry(${this.name('x')} =>\n${noting(back(this.libraryCall(depth)))}\n)`,
      () => `${iterator()}.Sum(${failing()})`,
      () => `StepLibrary.${this.dice.pick(['Recover', 'Guard'])}(${failing()}, ${func()})`,
      () => `StepLibrary.Constrained(${this.instance('IWorker', `public int Work(int x) ${defined()}`, 'struct')})`,
      () => {
        const methods = ['Before', 'After'].map((name) => `protected override int ${name}(int x) ${defined()}`);
        const members = [...methods, `protected override int Weight ${this.getter(depth)}`];
        return `${this.instance('Template', members.join('\n'))}.Run(1)`;
      },
    ]);
  }

  private value({ depth: outer, canAwait, canSuspend, isInStateMachine }: Place): string {
    const depth = outer - 1;
    if (depth < 0) return `${1 + this.dice.below(9)}`;
    const call = (): string => back(`${this.member('method', depth)}(S)`);
    const asyncLambda = (suspends?: boolean): string =>
      `async ${this.name('x')} =>\n${this.body({ depth, canAwait: true, canSuspend: suspends })}\n`;
    const library = (): string => back(this.libraryCall(depth));
    // What a runtime-async call throws before it has waited goes straight on, and not back to its caller in a task.
    const starter = isRuntimeAsync && !isInStateMachine ? 'StartedDirectly' : 'Started';
    const started = (task: string): string => `«${starter}(Suspensions, »${task}«)»`;
    const awaited = (): string =>
      back(`await ${started(`${this.member(this.dice.pick(['async', 'async', 'machine', 'task']), depth)}()`)}`);
    return this.choose([
      call,
      () => `${call()} + ${call()}`,
      () => `(${this.condition()} ? ${call()} : ${call()})`,
      () => back(this.member('property', depth)),
      library,
      library,
      library,
      canSuspend && awaited,
      canSuspend && awaited,
      canSuspend && (() => back(`await ${started(`StepLibrary.TwiceAsync(${asyncLambda(true)})`)}`)),
      canAwait && (() => `(await ${started(`Task.WhenAll(Numbers.Select(${asyncLambda()}))`)}).Sum()`),
    ]);
  }

  private statement(place: Place): string {
    const { depth, canAwait, canSuspend, canYield, canReturn, isInLoop } = place;
    const assignment = (): string => `«At(); »S += ${this.value(place)};`;
    const simple: Choices = [
      assignment,
      assignment,
      () => this.when('throw new FormatException();'),
      canReturn && (() => this.when('return 2;')),
      isInLoop && (() => this.when(this.dice.pick(['break;', 'continue;']))),
      canYield && (() => '«At(); »yield return S % 5;'),
      canAwait && (() => '«At(); »await Task.CompletedTask;'),
      canSuspend && (() => `«At(); Suspensions++; »await ${this.dice.pick(suspensions)};`),
    ];
    if (depth === 0) return this.choose(simple);
    return this.choose([assignment, () => this.choose(simple), () => this.compound(place), () => this.compound(place)]);
  }

  private compound(place: Place): string {
    const depth = place.depth - 1;
    const block = (changes?: Partial<Place>): string => this.block({ ...place, depth, ...changes });
    const loop = (): string => block({ isInLoop: true });
    const cleanUp = (): string => block({ canYield: false, canReturn: false, isInLoop: false });
    const caught = (): string => block({ canYield: false });
    const section = (): string => `${block({ isInLoop: false })}\n«At(); »break;`;
    const name = this.name('v');
    const disposal = (): string => `public void Dispose()\n${this.block({ depth })}`;
    const asyncDisposal = (): string =>
      `public async ValueTask DisposeAsync()\n${this.block({ depth, canAwait: true, canSuspend: true })}`;
    return this.choose([
      () => `if (${noting(this.condition())})\n${block()}\nelse\n${block()}`,
      () => `for (var ${name} = 0;\n${noting(`${name} < 2`)};\n${name}++)\n${loop()}`,
      () => `«At(); »var ${name} = 0;\nwhile (${noting(`${name}++ < 2`)})\n${loop()}`,
      () => `«At(); »var ${name} = 0;\ndo\n${loop()}\nwhile (${noting(`++${name} < 2`)});`,
      () => `«At(); »var ${name} = 0;\nwhile (true)\nif (${noting(`++${name} > 2`)})\nbreak;`,
      () => `foreach (var ${name} in Numbers)\n${loop()}`,
      () => `foreach (var ${name} in ${this.member('iterator', depth)}())\n${loop()}`,
      () => `switch (${noting('++S % 3')})\n{\ncase 0:\n${section()}\ncase 1:\n${section()}\ndefault:\n${section()}\n}`,
      () => `«At(); »S += (S % 2) switch {\n0 => ${noting(this.value({ depth }))},\n_ => ${noting('3')},\n};`,
      () => `try\n${block()}\nfinally\n${cleanUp()}`,
      () => `try\n${caught()}\ncatch (FormatException)\n${caught()}`,
      () => `try\n${caught()}\ncatch (Exception) when (${this.condition()})\n${caught()}\nfinally\n${cleanUp()}`,
      () => `try\n${caught()}\ncatch (Exception)\n{\n«At(); »throw;\n}`,
      () => `using (${this.instance('IDisposable', disposal())})\n${block()}`,
      () => `lock (new object())\n${this.block({ depth, canReturn: place.canReturn })}`,
      () => `int ${name}() ${this.definition(depth)}\n«At(); »S += ${back(`${name}()`)};`,
      () => {
        const again = `if (${noting(`${name}n > 0`)})\n{\n«At(); »S += ${back(`${name}(${name}n - 1)`)};\n}`;
        return `int ${name}(int ${name}n)\n{\n${again}\n${this.body({ depth }).slice(1)}\n«At(); »S += ${back(`${name}(2)`)};`;
      },
      () => backFromVoid(`Numbers.ForEach(${name} =>\n${this.block({ depth })}\n)`),
      () => {
        const handler = (): string => `(${this.name('x')} =>\n${noting('S++')}\n)`;
        return `«At(); »Changed = (Action<int>)${handler()} + ${handler()};\n${backFromVoid('Changed(1)')}`;
      },
      place.canSuspend && (() => `await foreach (var ${name} in ${this.member('asyncIterator', depth)}())\n${loop()}`),
      place.canSuspend && (() => `await using (${this.instance('IAsyncDisposable', asyncDisposal())})\n${block()}`),
    ]);
  }
}

const fixedMembers = `
public static int S;
static readonly List<int> Numbers = [2, 1];
static event Action<int>? Changed;
static readonly System.Linq.Expressions.Expression<Func<Func<int, int>, int>> Tree = work => work(1) + work(2);
static readonly Func<Func<int, int>, int> Emitted = Tree.Compile();
[System.Diagnostics.DebuggerStepThrough] static int Through(Func<int, int> work) => work(1) + work(2);
[System.Diagnostics.DebuggerStepThrough] abstract class Cursor : IEnumerable<int>, IEnumerator<int>
{
public abstract bool MoveNext();
public abstract int Current { get; }
object System.Collections.IEnumerator.Current => Current;
public IEnumerator<int> GetEnumerator() => this;
System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => this;
public void Reset() { }
public void Dispose() { }
}`;

/** The classes `Plain` and `Instrumented`. The first line of `Plain.Run` is marked `start`, and its last `end`. */
export function stepProgram(seed: number, parts: number, passesProperties: boolean): StepProgram {
  const writer = new Writer(new Dice(seed), passesProperties);
  const run = Array.from({ length: parts }, (_, index) => {
    const isAsync = index % 2 === 0;
    const text = writer.guarded({ depth: 3, canAwait: isAsync, canSuspend: isAsync });
    // In a method of its own, a handler is one of the runtime's. An async method has the compiler's.
    return isAsync ? text : `void Part${index}()\n{\n${text}\n}\n«At(); Back(() => { »Part${index}();« });»`;
  });
  const text = [
    '«using static Instruments;»',
    'static class NAME\n{\npublic static async Task Run()\n{',
    '«At(); »S = Numbers.Count; START',
    ...run,
    '«At(); »Console.WriteLine(S); END\n}',
    ...writer.members,
    fixedMembers,
    '}',
  ].join('\n');
  const named = (name: string, start: string, end: string): string =>
    text.replace('NAME', name).replace('START', start).replace('END', end);
  return {
    plain: named('Plain', '// @start', '// @end').replace(/«.*?»/g, ''),
    instrumented: named('Instrumented', '', '').replace(/[«»]/g, ''),
    noted: new Set(text.split('\n').flatMap((line, index) => (line.includes('At()') ? [index + 1] : []))),
  };
}
