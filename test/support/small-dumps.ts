// Dumps of a few kilobytes, with every part that the readers look at.
export const numbers = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const words = (...values: number[]) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);

/** `size` bytes, with these at their offsets. */
function struct(size: number, fields: Record<number, Buffer | string>): Buffer {
  const bytes = Buffer.alloc(size);
  for (const [at, field] of Object.entries(fields)) Buffer.from(field as Buffer).copy(bytes, Number(at));
  return bytes;
}

export const sample = {
  pid: 70,
  crashedThread: 71,
  instruction: 0x7f00_0000_1234,
  runtimeBase: 0x7f00_0000_0000,
  stack: 0x7ffc_0000_0000,
  buildId: '0123456789abcdef0123456789abcdef01234567',
};

function note(owner: string, type: number, data: Buffer): Buffer {
  const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  return Buffer.concat([numbers(owner.length + 1, data.length, type), padded(Buffer.from(`${owner}\0`)), padded(data)]);
}

const segment = (type: number, offset: number, address: number, size: number) =>
  Buffer.concat([numbers(type, 4), words(offset, address, 0, size, size, 1)]);

const elfHeader = (type: number, machine: number, segments: number) =>
  struct(64, {
    0: '\x7fELF\x02\x01',
    16: numbers(type + (machine << 16)),
    32: words(64),
    54: numbers(56 + (segments << 16)),
  });

export function smallCore({ machine = 62, library = '/app/9.0.1/libcoreclr.so' } = {}): Buffer {
  const { pid, crashedThread, instruction, runtimeBase, stack, buildId } = sample;
  const id = note('GNU', 3, Buffer.from(buildId, 'hex'));
  const runtime = Buffer.concat([elfHeader(3, machine, 1), segment(4, 120, 120, id.length), id]);
  const vector = words(25, stack + 128, 31, stack + 176, 0, 0);
  const lists = words(2, stack + 144, stack + 151, 0, stack + 160, 0);
  const top = struct(180, { 0: Buffer.concat([lists, vector]), 144: 'dotnet\0Shop.dll\0CITY=Oslo=1\0' });
  const status = (thread: number, signal: number) =>
    note(
      'CORE',
      1,
      struct(392, { 12: numbers(signal), 32: numbers(thread), [machine === 183 ? 368 : 240]: words(instruction) }),
    );
  const notes = Buffer.concat([
    note('CORE', 3, struct(136, { 24: numbers(pid) })),
    note('CORE', 6, vector),
    note(
      'CORE',
      0x46494c45,
      Buffer.concat([words(1, 4096, runtimeBase, runtimeBase + 4096, 0), Buffer.from(`${library}\0`)]),
    ),
    status(pid, 0),
    status(crashedThread, 11),
    note('CORE', 2, Buffer.alloc(512)),
  ]);
  const start = 64 + 3 * 56;
  return Buffer.concat([
    elfHeader(4, machine, 3),
    segment(4, start, 0, notes.length),
    segment(1, start + notes.length, runtimeBase, runtime.length),
    segment(1, start + notes.length + runtime.length, stack, top.length),
    ...[notes, runtime, top],
  ]);
}

export function smallMinidump({ processor = 9 } = {}): Buffer {
  const { pid, crashedThread, instruction, runtimeBase, stack } = sample;
  const wide = (text: string) => Buffer.from(text, 'utf16le');
  const [line, variables, name] = ['dotnet "Shop.dll"', 'CITY=Oslo=1\0\0', 'C:\\app\\coreclr.dll'].map(wide);
  // The environment blocks of the thread and of the process, the parameters, and their texts.
  const memory = struct(0x600, {
    0x60: words(stack + 0x80),
    0xa0: words(stack + 0x100),
    0x170: words(line.length, stack + 0x500, stack + 0x580),
    0x4f0: words(variables.length),
    0x500: line,
    0x580: variables,
  });
  const at = { name: 200, context: 256, streams: 1488, memory: 2048 };
  const thread = (id: number) => struct(48, { 0: numbers(id), 16: words(stack), 40: numbers(1232, at.context) });
  const streams: [number, Buffer][] = [
    [7, struct(56, { 0: numbers(processor), 20: numbers(2) })],
    [3, Buffer.concat([numbers(2), thread(pid), thread(crashedThread)])],
    [4, Buffer.concat([numbers(1), struct(108, { 0: words(runtimeBase), 8: numbers(0x4a000, 0, 0xabcdef, at.name) })])],
    [6, struct(168, { 0: numbers(crashedThread, 0, 0xc0000005) })],
    [15, numbers(24, 1, pid, 0, 0, 0)],
    [9, words(1, at.memory, stack, memory.length)],
  ];
  let next = at.streams;
  const directory = streams.map(([type, { length }]) => numbers(type, length, (next += length) - length));
  return struct(at.memory + memory.length, {
    0: 'MDMP',
    8: numbers(streams.length, 32),
    32: Buffer.concat(directory),
    [at.name]: Buffer.concat([numbers(name.length), name]),
    [at.context + 0xf8]: words(instruction),
    [at.streams]: Buffer.concat(streams.map(([, bytes]) => bytes)),
    [at.memory]: memory,
  });
}
