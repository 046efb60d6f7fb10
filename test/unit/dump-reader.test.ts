import fc from 'fast-check';
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { DumpFile } from '../../adapter/dumps/dump-file';
import { readDump } from '../../adapter/dumps/read-dump';
import { runtimeBuildOf } from '../../adapter/dumps/runtime-build';
import { savedStopOf } from '../../adapter/dumps/saved-stop';
import { attempt } from '../../adapter/errors/failure';
import { bufferSource } from '../support/metadata/oracle';
import { sample, smallCore, smallMinidump } from '../support/small-dumps';

const runs = Number(process.env.SHARPSTEP_TEST_MUTATIONS ?? 3000);

const read = (bytes: Buffer, target = 'linux-x64') =>
  readDump(new DumpFile('a.dmp', bufferSource(bytes), bytes.length), target);

const kinds = [
  { target: 'linux-x64', bytes: smallCore(), instruction: 0xf8, id: sample.buildId, cause: 'SIGSEGV' },
  {
    target: 'linux-arm64',
    bytes: smallCore({ machine: 183 }),
    instruction: 0x108,
    id: sample.buildId,
    cause: 'SIGSEGV',
  },
  {
    target: 'win32-x64',
    bytes: smallMinidump(),
    instruction: 0xf8,
    id: '00ABCDEF4a000',
    cause: 'the exception 0xC0000005',
  },
];

describe('the reader of dumps', () => {
  for (const { target, bytes, instruction, id, cause } of kinds) {
    it(`reads the threads, the runtime and the start of a program for ${target}`, () => {
      const dump = read(bytes, target);
      assert.deepEqual([dump.pid, dump.crash], [sample.pid, { threadId: sample.crashedThread, cause }]);
      assert.equal(dump.contextOf(sample.crashedThread)?.readBigUInt64LE(instruction), BigInt(sample.instruction));
      assert.deepEqual([dump.images[0].base, dump.images[0].id], [sample.runtimeBase, id]);
      assert.deepEqual(dump.startUp(), { args: ['dotnet', 'Shop.dll'], variables: new Map([['CITY', 'Oslo=1']]) });
      assert.ok(!dump.file.isCutShort);
    });

    it(`meets damage to a dump for ${target} with a message, or reads on`, () => {
      const offset = fc.noBias(fc.nat(bytes.length - 1));
      const edit = fc.array(fc.oneof(fc.nat(0xff), fc.constantFrom(0, 0x7f, 0x80, 0xff)), {
        minLength: 1,
        maxLength: 8,
      });
      // Half of the edits fall among the first headers, on which all else depends.
      const edits = fc.array(fc.tuple(fc.oneof(offset, fc.noBias(fc.nat(255))), edit), { minLength: 1, maxLength: 6 });
      const cut = fc.oneof({ arbitrary: fc.constant(bytes.length), weight: 9 }, offset);
      const outcomes = new Set<boolean>();
      const property = fc.property(edits, cut, (changes, length) => {
        const damaged = Buffer.from(bytes.subarray(0, length));
        for (const [at, values] of changes) Buffer.from(values).copy(damaged, Math.min(at, length));
        // Anything but a Failure escapes `attempt`.
        const dump = attempt(() => read(damaged, target));
        outcomes.add(dump !== undefined);
        if (!dump) return;
        attempt(() => runtimeBuildOf(dump));
        void [dump.startUp(), dump.contextOf(dump.crash?.threadId ?? 0), savedStopOf(dump.file)];
        for (const { base } of dump.images) {
          const source = dump.memory.from(base);
          dump.memory.back(base, dump.format.constantRanges(source), bufferSource(bytes));
          void [source.read(0, 5000), dump.memory.holds(base, 5000)];
        }
        dump.memory.bytesAt(sample.stack, 5000);
      });
      fc.assert(property, { seed: 22, numRuns: runs });
      assert.equal(outcomes.size, 2);
    });

    it(`knows a dump for ${target} for cut short, wherever it ends`, () => {
      for (let length = 4; length < bytes.length; length++) {
        try {
          assert.ok(read(bytes.subarray(0, length), target).file.isCutShort);
        } catch (error) {
          assert.match((error as Error).message, /^The dump a.dmp is cut short: it has \d+ bytes/);
        }
      }
    });
  }

  it('tells memory that was cut off from memory that was never there', () => {
    const { memory } = read(smallCore().subarray(0, -10));
    assert.equal(memory.bytesAt(sample.stack, 180).length, 170);
    assert.deepEqual(
      [175, 180].map((at) => memory.isLost(sample.stack + at)),
      [true, false],
    );
  });

  it('takes from a file only what the dump lacks', () => {
    const { memory } = read(smallCore());
    memory.back(sample.stack - 2, [{ distance: 0, fileOffset: 0, size: 500 }], bufferSource(Buffer.alloc(500, 9)));
    assert.deepEqual([...memory.bytesAt(sample.stack - 2, 4)], [9, 9, 2, 0]);
    assert.deepEqual([...memory.bytesAt(sample.stack + 179, 2)], [0, 9]);
  });

  const library = smallCore();
  library[16] = 3;
  const refusals: [string, Buffer, RegExp][] = [
    [
      'another processor',
      smallCore({ machine: 183 }),
      /for Linux arm64, and this is Sharpstep for Linux x64.* Open it on Linux arm64/,
    ],
    ['another system', smallMinidump(), /for Windows x64, and this is Sharpstep for Linux x64/],
    ['a 32-bit processor', smallCore({ machine: 40 }), /Linux on 32-bit Arm, which Sharpstep does not support/],
    ['32-bit Windows', smallMinidump({ processor: 0 }), /Windows on x86, which/],
    ['musl', smallCore({ library: '/lib/ld-musl-x86_64.so.1' }), /musl, such as Alpine/],
    ['macOS', Buffer.from('cffaedfe0c000001', 'hex'), /macOS/],
    ['an archive', gzipSync(smallCore()), /compressed with gzip. Unpack/],
    ['a library', library, /is a program or a library, and no dump/],
    ['text', Buffer.from('Unhandled exception.'), /neither a Linux core dump nor a Windows minidump/],
    ['an empty file', Buffer.alloc(0), /is empty/],
  ];
  for (const [what, bytes, message] of refusals)
    it(`names the cause for ${what}`, () => assert.throws(() => read(bytes), { name: 'Failure', message }));

  it('says that a dump is of no .NET program', () => {
    assert.throws(() => runtimeBuildOf(read(smallCore({ library: '/bin/sleep' }))), /holds no .NET runtime/);
  });
});
