// The private layouts of the class library: that each holds, and what is left of a value without it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PeImage } from '../../../adapter/metadata/pe-image';
import { type LayoutName, managedLayouts } from '../../../adapter/runtime/managed-layouts';
import type { codeLayouts } from '../../../adapter/runtime/managed/code';
import type { collectionLayouts } from '../../../adapter/runtime/managed/collections';
import type { valueLayouts } from '../../../adapter/runtime/managed/values';
import { nativeLayouts } from '../../../adapter/runtime/native-layouts';
import { workarounds } from '../../../adapter/runtime/workarounds';
import { definitionIn, departuresFrom } from '../../../adapter/target/types/private-fields';
import { debug, debugOnce, hasAid, type Program, runtimeMajor } from '../../support';

type Shown = keyof typeof valueLayouts | keyof typeof collectionLayouts | keyof typeof codeLayouts;

/** An expression, how it shows with the layout, and the other ways in which it may show without and still be right. */
type Probe = [expression: string, known: string, ...otherwise: string[]];

const absent = 'absent';
const counted = (name: string, ...otherwise: string[]): Probe[] => [
  [name, 'Count = 2 read: 101 202', 'Count = 2: 101 202', 'Count = 2', ...otherwise],
];
const power = String(-(7n ** 50n));
const widest = String(2n ** 127n - 1n);
const guid = '00112233-4455-6677-8899-aabbccddeeff';
const letters = 'ab'.padEnd(22, 'c');

const lazyDisplay = (mode: string): string =>
  `ThreadSafetyMode = ${mode}, IsValueCreated = true, IsValueFaulted = false, Value = 5`;

const probes: Record<Shown, Probe[]> = {
  nullables: [
    ['optional', '7', '{7}'],
    ['optional ?? 0', '7'],
  ],
  decimals: [
    ['price', '19.90', '{19.90}'],
    ['price > 19', 'true'],
  ],
  numbers: [
    ['wide', widest, `{${widest}}`],
    ['id', guid, `{${guid}}`],
  ],
  bigIntegers: [['huge', power, `${power} opens`, '-1.79846504e+42']],
  wideBigIntegers: [['huge', power, `${power} opens`]],
  times: [['when', '2024-03-05T12:07:09', '{05/03/2024 12:07:09}']],
  texts: [['builder', `"${letters}"`, `{${letters}}`]],
  pairs: [['pair', '[1, 2]', '{[1, 2]}']],
  indexes: [['items[last]', '202']],
  taskResults: [['lazy', 'IsValueCreated = true, Value = 5', ...['null', '{}'].map(lazyDisplay)]],
  jsonDocuments: [
    [
      'json',
      'ValueKind = Array : "[101,202]" read: 101 202',
      'ValueKind = Array : "[101,202]"',
      '{[101,202]} read: 101 202',
      '{[101,202]}',
    ],
  ],
  configurations: [['section', 'Path = Shop, Sections = 2: 101 202']],
  exceptions: [['error', 'System.IO.IOException: disk full', '{System.IO.IOException: disk full}']],
  threadNames: [],
  lists: counted('list'),
  spans: counted('memory', '"System.Memory<Int32>[2]": 101 202'),
  linkedLists: counted('linked'),
  hashTables: counted('set'),
  orderedDictionaries: runtimeMajor >= 9 ? counted('ordered') : [],
  sortedCollections: counted('sorted'),
  collectionWrappers: counted('wrapped'),
  untypedCollections: counted('untyped'),
  concurrentCollections: counted('concurrent'),
  immutableCollections: counted('immutable'),
  frozenCollections: counted('frozen'),
  expandoObjects: counted('expando'),
  delegates: [
    ['twice', 'Getters.Twice(int number)'],
    ['getters.Calls', '8'],
  ],
  compactDelegates: [
    ['twice', 'Getters.Twice(int number)'],
    ['getters.Calls', '8'],
  ],
  typeHandles: [['type', 'typeof(int)']],
  memberObjects: [['getters.Method', '"Int32"']],
  dynamicMethods: [['getters.Compiled', '5']],
  cultures: hasAid('icu') ? [['getters.Compares', '1']] : [],
  encoderSettings: [['getters.Allows', '19']],
};

const applies = (name: LayoutName): boolean => managedLayouts[name].versions.includes(runtimeMajor);
const probed = (Object.keys(probes) as Shown[]).filter(applies);

/** A bare type name tells nothing, and nor does a reason. */
const isAbsent = (text: string, type = ''): boolean => text.startsWith('<') || text === `{${type}}`;

/** The text, whether the items were read straight from memory, and the items. */
async function look(program: Program, expression: string): Promise<string> {
  const value = await program.evaluate(expression, { context: 'hover' }).catch(() => undefined);
  if (!value || isAbsent(value.result, value.type)) return absent;
  const rows = value.variablesReference ? await program.expand(value) : [];
  const items = rows
    .filter((row) => row.name.startsWith('[') && !isAbsent(row.value, row.type))
    .map((row) => /\d{3}/.exec(row.value)?.[0] ?? row.value);
  const isOpenNumber = rows.length > 0 && /^-?\d+$/.test(value.result);
  const manner = value.indexedVariables ? ' read' : isOpenNumber ? ' opens' : '';
  return value.result + manner + (items.length > 0 ? `: ${items.join(' ')}` : '');
}

const threadName = async ({ client }: Program): Promise<string> =>
  (await client.request('threads', {})).threads[0].name;

const options = { breakAt: 'stop', compile: { aspNet: true } };

describe('the private layouts of the class library', () => {
  const shared = debugOnce('display/Layouts', options);

  it('are those of the runtime’s assemblies', async () => {
    const { modules } = await shared().client.request('modules', {});
    const folders = modules.flatMap(({ name, path: file = '' }) =>
      /^(System\.Private\.CoreLib|Microsoft\.Extensions\.Configuration)\.dll$/.test(name) ? [path.dirname(file)] : [],
    );
    const assemblies = folders
      .flatMap((folder) => fs.readdirSync(folder).map((file) => path.join(folder, file)))
      .filter((file) => /^(System|Microsoft\.Extensions)\..*(?<!\.Native)\.dll$/.test(path.basename(file)))
      .map((file) => fs.readFileSync(file))
      .map((bytes) => new PeImage({ read: (offset, length) => bytes.subarray(offset, offset + length) }).metadata);
    for (const name of (Object.keys(managedLayouts) as LayoutName[]).filter(applies)) {
      assert.deepEqual(
        assemblies.flatMap((each) => departuresFrom(name, each)),
        [],
        name,
      );
      // An older runtime lacks some types, and the compiler's own are in the program.
      const wanted =
        runtimeMajor < 10 ? [] : Object.keys(managedLayouts[name].types).filter((type) => !type.startsWith('<'));
      assert.deepEqual(
        wanted.filter((type) => !assemblies.some((each) => definitionIn(each, type))),
        [],
        name,
      );
    }
  });

  it('have names that no other assumption has', () => {
    const others = { ...nativeLayouts, ...workarounds };
    assert.deepEqual(
      Object.keys(managedLayouts).filter((name) => name in others),
      [],
    );
  });

  it('give each value its form', async () => {
    for (const [expression, known] of probed.flatMap((name) => probes[name])) {
      assert.equal(await look(shared(), expression), known, expression);
    }
    assert.equal(await threadName(shared()), 'Till');
  });

  it('are not taken for those of a type that has the same name and other fields', async () => {
    assert.equal(await shared().valueOf('half'), '{15360 cents}');
    assert.equal((await shared().children('half'))._value, '15360');
    assert.equal(await shared().valueOf('version'), '{one two}');
  });

  it('are not needed for the number types of .NET 11', async function () {
    if (runtimeMajor < 11) this.skip();
    const { brain, small, medium, large } = await shared().locals();
    assert.deepEqual([brain, small, medium, large], ['1.5', '-12.50', '0.1', '1234567890123456789012345.678']);
  });

  // Each goes with a third of the others, and with all.
  const thirds = [0, 1, 2].map((third) => probed.filter((_, index) => index % 3 === third));
  for (const [index, off] of [...thirds, probed].entries()) {
    it(`leave each value right or absent when ${off === probed ? 'all' : `part ${index + 1} of them`} are taken away`, async () => {
      const env = { SHARPSTEP_ASSUMPTIONS_OFF: off === probed ? 'managed' : off.join() };
      const program = await debug('display/Layouts', { ...options, adapter: { env } });
      const wrong: string[] = [];
      for (const name of probed) {
        for (const [expression, known, ...otherwise] of probes[name]) {
          const shown = await look(program, expression);
          const allowed = [absent, ...otherwise, ...(off.includes(name) ? [] : [known])];
          if (!allowed.includes(shown)) wrong.push(`${name}: ${expression} shows ${shown}`);
        }
      }
      assert.deepEqual(wrong, []);
      assert.equal(await threadName(program), off.includes('threadNames') ? 'Main Thread' : 'Till');
    });
  }
});
