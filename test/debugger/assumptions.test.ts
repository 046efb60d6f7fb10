import assert from 'node:assert/strict';
import { unaidedAssumptions } from '../../adapter/platform/profile';
import { knownVersions } from '../../adapter/runtime/assumption';
import { nativeLayouts } from '../../adapter/runtime/native-layouts';
import { compile, debug, type Program, runtimeMajor, skipOn } from '../support';
import { attachTo, runUndebugged } from '../support/undebugged';

type Layout = keyof typeof nativeLayouts;

interface Probe {
  expression: string;
  frameIndex?: number;
  /** Missing where no value is right. */
  right?: string | RegExp;
  /** The layouts that it cannot be had without. */
  needs: Layout[];
}

const statics: Layout[] = runtimeMajor === 8 ? ['dataAccess', 'moduleStatics'] : ['dataAccess'];
const probes: Probe[] = [
  { expression: 'x', right: '1.5', needs: ['variableHomes', 'jitConventions'] },
  { expression: 'k', right: '3', needs: ['variableHomes', 'jitConventions'] },
  { expression: 'amount', frameIndex: 1, right: '40', needs: ['variableHomes'] },
  { expression: 'method', right: /Double Look\(Double, Int32\)/, needs: ['reflectionHandles'] },
  { expression: 'HasKnownType', right: 'true', needs: ['typeObjects'] },
  { expression: 'HasSameHash', right: 'true', needs: ['objectHeader'] },
  { expression: 'UnderHeld', needs: [] },
  { expression: 'UnderPulsed', needs: [] },
  { expression: 'UnderLeft', right: '2', needs: ['objectHeader', runtimeMajor >= 11 ? 'syncBlocks' : 'dataAccess'] },
  { expression: 'Slot<string>.Count', right: '7', needs: statics },
  {
    expression: 'plugin.ToString()',
    right: runtimeMajor === 8 ? undefined : '"eight"',
    needs: ['dataAccess', 'collectibleThreadStatics'],
  },
  {
    expression: 'German',
    right: '"1,5"',
    needs: ['icu'],
  },
];

const stop = (env: Record<string, string>): Promise<Program> =>
  debug('NativeLayouts', {
    breakAt: 'look',
    compile: { optimize: true },
    launch: { justMyCode: false },
    adapter: { env },
  });

/** Fails for a value that is shown and is not right. A reason in angle brackets or a bare type name is no value. */
async function absentProbes(program: Program): Promise<string[]> {
  const absent = [];
  for (const { expression, frameIndex, right } of probes) {
    const shown = await program.evaluate(expression, { context: 'hover', frameIndex }).catch(() => undefined);
    if (!shown || /^<|^\{[\w.]+\}$/.test(shown.result)) absent.push(expression);
    else if (right instanceof RegExp) assert.match(shown.result, right);
    else assert.equal(shown.result, right, `${expression} is ${shown.result}`);
  }
  return absent;
}

const unaided: string[] = unaidedAssumptions;

const lostWithout = (...layouts: string[]): string[] =>
  probes
    .filter(
      ({ right, needs }) => right === undefined || needs.some((layout) => [...layouts, ...unaided].includes(layout)),
    )
    .map(({ expression }) => expression);

/** The class library's own code may need more than a probe does, so others may be absent too. */
async function assertLostWithout(program: Program, layouts: string[]): Promise<void> {
  const absent = await absentProbes(program);
  assert.deepEqual(
    lostWithout(...layouts).filter((expression) => !absent.includes(expression)),
    [],
  );
  assert.equal(await program.valueOf('Text'), '"text"');
}

/** Leaves out those that are off because the platform lacks their aid. */
const withState = async ({ client }: Program, ...states: string[]): Promise<string[]> =>
  (await client.request('sharpstep/assumptions', {})).assumptions
    .filter(({ name, state }) => states.includes(state) && !(state === 'turned off' && unaided.includes(name)))
    .map(({ name }) => name);

describe("the runtime's native layouts", () => {
  const layouts = Object.entries(nativeLayouts).flatMap(([name, { versions }]) =>
    versions.includes(runtimeMajor) && !unaided.includes(name) ? name : [],
  );

  it('all pass their checks, and give every value', async () => {
    const program = await stop({});
    assert.deepEqual(await absentProbes(program), lostWithout());
    assert.deepEqual(await withState(program, 'failed its check', 'unchecked', 'turned off'), []);
    assert.doesNotMatch(program.output.console, /newer/);
  });

  for (const name of [...layouts, 'native']) {
    it(`leave each value right or absent without ${name}`, async () => {
      const program = await stop({ SHARPSTEP_ASSUMPTIONS_OFF: name });
      const off = name === 'native' ? layouts : [name];
      assert.deepEqual(await withState(program, 'turned off'), off);
      await assertLostWithout(program, off);
      assert.equal(await program.runToEnd(), 0);
    });
  }
});

describe('a runtime that is newer than any known', () => {
  const env = { SHARPSTEP_NEWEST_RUNTIME: String(runtimeMajor - 1) };

  it('gets one line in the console, and only the assumptions that check themselves', async function () {
    if (runtimeMajor === knownVersions[0]) this.skip();
    const program = await stop(env);
    assert.ok(!(await absentProbes(program)).includes('Slot<string>.Count'));
    assert.deepEqual(
      await withState(program, 'unchecked'),
      ['transport', 'jitConventions', 'icu'].filter((name) => !unaided.includes(name)),
    );
    // The layouts of the version before are really wrong for some, such as the homes of variables on .NET 11.
    await assertLostWithout(program, await withState(program, 'unchecked', 'failed its check'));
    assert.equal(program.output.console.match(/ is newer than this Sharpstep/g)?.length, 1);
    assert.equal(await program.runToEnd(), 0);
  });

  it('has no guard when it is attached to, and the console says so', async function () {
    skipOn(this, 'win32', 'what guards an attach there needs nothing private');
    const fixture = await compile('faults/Faults');
    const { pid, assertBeats } = await runUndebugged(fixture.dll, ['Beat']);
    const program = await attachTo(pid, fixture, 'beat', env);
    await program.nextStop();
    assert.match(program.output.console, /no guard .* will hang/);
    await program.end();
    await assertBeats();
  });
});
