// The types that the variables of generated methods have, and the code that every generated program shares.

export interface VariableType {
  name: string;
  /** A value that depends on an `int` expression, and an `int` that depends on a value. */
  from: (number: string) => string;
  toInt: (value: string) => string;
  /** It can be neither boxed nor captured. */
  isSpan?: boolean;
}

const number = (name: string, from: VariableType['from']): VariableType => ({ name, from, toInt: (v) => `(int)${v}` });
const record = (name: string, fields: (n: string) => string, field: string): VariableType => ({
  name,
  from: (n) => `new ${name}(${fields(n)})`,
  toInt: (v) => `(int)${v}.${field}`,
});

export const int: VariableType = { name: 'int', from: (n) => n, toInt: (v) => v };
export const text: VariableType = { name: 'string', from: (n) => `("t" + ${n})`, toInt: (v) => `${v}.Length` };
export const lease = record('Lease', (n) => n, 'Id');
export const failure: VariableType = {
  name: 'Exception',
  from: (n) => `new Exception("e" + ${n})`,
  toInt: (v) => `${v}.Message.Length`,
};

/** Of the generic methods. It is `string`, so that their code is shared. */
export const typeParameter: VariableType = {
  name: 'T',
  from: (n) => `((T)(object)("g" + ${n}))`,
  toInt: (v) => `${v}.ToString().Length`,
};

export const types: VariableType[] = [
  ...[int, int, int, text, lease],
  number('long', (n) => `(${n} + 0x100000000L)`),
  number('byte', (n) => `(byte)${n}`),
  number('double', (n) => `(${n} + 0.5)`),
  number('float', (n) => `(${n} + 0.25f)`),
  number('decimal', (n) => `(${n} + 0.10m)`),
  { name: 'TimeSpan', from: (n) => `new TimeSpan(0, 0, ${n})`, toInt: (v) => `${v}.Seconds` },
  { name: 'ValueTuple<long, int>', from: (n) => `(${n} + 1L, ${n})`, toInt: (v) => `${v}.Item2` },
  { name: 'ValueTuple<string, double>', from: (n) => `("u" + ${n}, ${n} + 0.5)`, toInt: (v) => `(int)${v}.Item2` },
  { name: 'ReadOnlySpan<char>', from: (n) => `("s" + ${n}).AsSpan()`, toInt: (v) => `${v}.Length`, isSpan: true },
  record('Point', (n) => `${n} + 0.5, ${n} + 1.5`, 'Y'),
  record('Floats', (n) => `${n}, 0.5f, ${n} + 2`, 'C'),
  record('Mixed', (n) => `${n} + 0.5, ${n}`, 'Count'),
  record('Small', (n) => `(short)${n}, 7`, 'A'),
  record('Wide', (n) => `${n}, 1, ${n} + 2, 3, ${n} + 4`, 'A'),
];

export const sharedCode = String.raw`
record struct Point(double X, double Y);
record struct Floats(float A, float B, float C);
record struct Mixed(double Weight, int Count);
record struct Small(short A, byte B);
record struct Wide(long A, long B, long C, long D, long E);
record Lease(int Id) : IDisposable { public void Dispose() { } }

static class Probe
{
    public static int Passed;
    static int last;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Next() => last = (last + 37) % 1000;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int At(int used)
    {
        return ++Passed; // @callee
    }

    public static int Tell(int probe, params (string Name, object Value)[] variables)
    {
        Console.WriteLine(string.Join('\t', variables.Select(each => each.Name + '\t' + Shown(each.Value)).Prepend(probe.ToString())));
        return ++Passed;
    }

    static string Shown(object value) => value switch
    {
        string text => '"' + text + '"',
        Exception failure => "System.Exception: " + failure.Message,
        ITuple pair => $"({Shown(pair[0])}, {Shown(pair[1])})",
        _ => value.ToString(),
    };

    public static bool Give<T>(T value, out T result) { result = value; return true; }
    public static int Run<T>(Func<T, int> action, T value) => action(value);
    public static int Wait<T>(Func<T, Task> action, T value) { action(value).Wait(); return 0; }
    public static async Task Drain(IAsyncEnumerable<int> items) { await foreach (var item in items) { } }
}
`;
