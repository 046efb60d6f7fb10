// Random structs, and a program that passes them to methods in every way and prints what each call gives.
import fc from 'fast-check';

const LARGEST = 40;

interface FieldType {
  name: string;
  /** Without padding. */
  size: number;
  /** A value that depends on the `int` expression, and fills all the bytes. */
  made: (seed: string) => string;
}

const integer = (name: string, size: number): FieldType => ({
  name,
  size,
  made: (seed) => `(${name})((${seed}) * 0x1234567_89ABCDEFL)`,
});

const INTEGERS = [
  ...[integer('byte', 1), integer('sbyte', 1), integer('short', 2), integer('ushort', 2), integer('Shade', 1)],
  ...[integer('int', 4), integer('uint', 4), integer('long', 8), integer('nint', 8)],
];
const FLOATS: FieldType[] = [
  { name: 'float', size: 4, made: (seed) => `(${seed}) / 7f` },
  { name: 'double', size: 8, made: (seed) => `(${seed}) / -7d` },
];
const REFERENCES: FieldType[] = [
  { name: 'string', size: 8, made: (seed) => `"text" + (${seed})` },
  { name: 'object', size: 8, made: (seed) => `(object)(${seed})` },
];

/** The calling convention tells these apart, so each is as likely as a mixture. */
const PALETTES = [
  INTEGERS,
  FLOATS,
  [...INTEGERS, ...FLOATS, ...FLOATS],
  [...FLOATS, ...REFERENCES],
  [...INTEGERS, ...FLOATS, ...REFERENCES],
];

const pick = <T>(items: readonly T[], random: number): T => items[random % items.length];

/** Random numbers are used up in order. */
type Draw = <T>(items: readonly T[]) => T;

function fieldsOf(size: number, palette: FieldType[], draw: Draw): FieldType[] {
  const fields: FieldType[] = [];
  for (let room = size; room > 0; room -= fields[fields.length - 1].size) {
    const fitting = palette.filter((field) => field.size <= room);
    fields.push(draw(fitting.length > 0 ? fitting : INTEGERS.filter((field) => field.size <= room)));
  }
  return fields;
}

const SCALARS = [
  ['long', '-5L'],
  ['byte', '(byte)200'],
  ['double', '2.5'],
  ['float', '-0.75f'],
  ['string', 'word'],
] as const;

/** Six registers take integers and eight take floats. These use up none, nearly all, or all of one kind or both. */
const LEADS = [0, 1, 4, 5, 6].flatMap((integers) => [0, 1, 7, 8].map((floats) => ({ integers, floats })));

interface Struct {
  type: FieldType;
  declaration: string;
  locals: string;
  calls: string[];
}

function struct(index: number, earlier: FieldType[], draw: Draw): Struct {
  const name = `S${index}`;
  const size = (index % LARGEST) + 1;
  const fields = fieldsOf(
    size,
    [...draw(PALETTES), ...(earlier.length > 0 ? draw([[], [], [draw(earlier)]]) : [])],
    draw,
  );
  // Padding would leave most sizes out, so the first struct of each size has none.
  const layout =
    index < LARGEST ? 'Sequential, Pack = 1' : draw(['Sequential', 'Auto', 'Auto', 'Sequential, Pack = 2']);
  const sources = [
    `local${index}`,
    `${name}.Shared`,
    `array${index}[1]`,
    `box${index}.Item`,
    `${name}.Make(9)`,
    `new ${name}(4)`,
  ];
  const value = (): string => draw(sources);

  const takers = [0, 1, 2].map((number) => {
    const { integers, floats } = number === 0 ? LEADS[0] : draw(LEADS);
    const other = draw([...earlier.map((each) => each.name), name]);
    const parameters = [
      ...Array.from({ length: integers }, () => draw(SCALARS.filter(([type]) => !/double|float/.test(type)))),
      ...Array.from({ length: floats }, () => draw(SCALARS.filter(([type]) => /double|float/.test(type)))),
      [name, value()],
      ...draw([[], [draw(SCALARS)], [[other, `${other}.Shared`], draw(SCALARS)], [draw(SCALARS), [name, value()]]]),
    ];
    const list = parameters.map(([type], at) => `${type} p${at}`).join(', ');
    const all = parameters.map((_, at) => `p${at}`).join(', ');
    const isStatic = draw([true, false]);
    const givesStruct = draw([true, false]);
    const [result, body] = givesStruct ? [name, `Keep(p${integers + floats}, ${all})`] : ['string', `Join(${all})`];
    const call = `${isStatic ? name : value()}.Take${number}(${parameters.map(([, argument]) => argument).join(', ')})`;
    return {
      method: `public ${isStatic ? 'static ' : ''}${result} Take${number}(${list}) => ${body}${isStatic || givesStruct ? '' : ' + this'};`,
      call: givesStruct ? `${call}.Show() + Kept()` : call,
    };
  });

  const field = draw([...fields.keys()]);
  return {
    type: { name, size, made: (seed) => `new ${name}(${seed})` },
    declaration: `[StructLayout(LayoutKind.${layout})] struct ${name} : IShown {
      ${fields.map((each, at) => `public ${each.name} F${at};`).join(' ')}
      public static ${name} Shared = new(2);
      public ${name}(int seed) { Effects++; ${fields.map((each, at) => `F${at} = ${each.made(`seed * 41 + ${at}`)};`).join(' ')} }
      public static ${name} Make(int seed) => new(seed);
      public static string In(in ${name} value) => Join(value);
      public static string Maybe(${name}? value) => Join(value);
      public string Show() => ToString();
      public override string ToString() => Join(${fields.map((_, at) => `F${at}`).join(', ')});
      ${takers.map(({ method }) => method).join('\n')}
    }`,
    locals: `var local${index} = new ${name}(1); ${name}[] array${index} = [default, new(3)]; Box<${name}> box${index} = new(new(5));`,
    calls: [
      ...takers.map(({ call }) => call),
      `${value()}.Show()`,
      `Join(${name}.Make(7).F${field})`,
      `${name}.Maybe(${value()})`,
      draw([`${name}.In(${value()})`, `((IShown)${value()}).Show()`, `Join(${value()})`]),
      draw([
        `Echo<${name}>(${value()}).Show()`,
        `Echo<${name}?>(${value()}).Value.Show()`,
        `new Box<${name}>(${value()}).Item.Show()`,
        `box${index}.Beside(${value()})`,
      ]),
    ],
  };
}

/** They are named `S0`, `S1` and so on. */
export function randomStructs(seed: number, count: number): Struct[] {
  const randoms = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 200 * count });
  const draw: Draw = (items) => pick(items, randoms.pop() ?? 0);
  const structs: Struct[] = [];
  for (let index = 0; index < count; index++) {
    const earlier = structs.map(({ type }) => type);
    structs.push(struct(index, earlier, draw));
  }
  return structs;
}

export function programWith(structs: Struct[], statements: string): string {
  return `#nullable disable
    using System.Runtime.InteropServices;
    using static Program;

    enum Shade : byte { }
    interface IShown { string Show(); }
    class Box<T> {
      public T Item;
      public Box(T item) { Effects++; Item = item; }
      public virtual string Beside(T other) => Join(Item, other);
    }
    ${structs.map(({ declaration }) => declaration).join('\n')}
    static class Program {
      // Every method changes this, so the debugger must really call it.
      public static int Effects;
      static string kept;
      public static string Join(params object[] items) { Effects++; return "(" + string.Join(" ", items) + ")"; }
      public static T Keep<T>(T result, params object[] items) { kept = Join(items); GC.Collect(); return result; }
      public static string Kept() => kept;
      public static T Echo<T>(T value) { Effects++; return value; }
      static void Main() {
        var word = "word";
        ${structs.map(({ locals }) => locals).join('\n')}
        ${statements}
      }
    }`;
}

/** The program prints a line for each of `calls`, and then reaches the marker `ready`. */
export function structCalls(seed: number, count: number): { source: string; calls: string[] } {
  const structs = randomStructs(seed, count);
  const calls = structs.flatMap((each) => each.calls);
  const prints = [...calls, '"end"'].map((call) => `Console.WriteLine(${call});\n`).join('');
  return { source: programWith(structs, `${prints}return; // @ready`), calls };
}
