// Holds Locals to what the program prints. SHARPSTEP_TEST_SEED picks other methods, and SHARPSTEP_TEST_METHODS how many.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { compile, runtimeEnvironment, start, temporaryDirectory } from '../../support';
import { type Probe, variableMethods } from './variable-methods';

// This seed has nearly every construct in few methods.
const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 12);
const count = Number(process.env.SHARPSTEP_TEST_METHODS ?? 6);

const invariant = { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
const unavailable = /^<The value is not available here/;

/** `least` is the share of the values that must be there, so that to decline them all does not pass. */
const builds = [
  { name: 'a Debug build', optimize: false, env: {}, least: 0.7 },
  { name: 'the first tier of a Release build', optimize: true, env: {}, least: 0.5 },
  { name: 'fully optimized code', optimize: true, env: { DOTNET_TieredCompilation: '0' }, least: 0.15 },
  {
    name: 'loops that are replaced on the stack',
    optimize: true,
    env: { DOTNET_TC_OnStackReplacement_InitialCounter: '1', DOTNET_OSR_HitLimit: '0' },
    least: 0.3,
  },
];

describe('the variables of generated methods', function () {
  this.timeout(this.timeout() + count * 20_000);
  let sourceDirectory: string;
  let probes: Probe[];
  /** For each probe that the program passes, in order. */
  let passes: { probe: number; values: Map<string, string> }[];

  before(async () => {
    const generated = variableMethods(seed, count);
    probes = generated.probes;
    sourceDirectory = temporaryDirectory();
    fs.writeFileSync(path.join(sourceDirectory, 'Subject.cs'), generated.source);
    const witness = await compile('Subject', { sourceDirectory, defines: ['WITNESS'] });
    const env = { ...process.env, ...runtimeEnvironment, ...invariant };
    const { stdout } = await promisify(execFile)('dotnet', [witness.dll], { env, maxBuffer: Infinity });
    passes = stdout
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => ({
        probe: Number.parseInt(line),
        values: new Map([...line.matchAll(/\t(\w+)\t([^\t]*)/g)].map(([, name, value]) => [name, value])),
      }));
  });

  for (const { name, optimize, env, least } of builds) {
    it(`are ${optimize ? 'right or absent' : 'those in scope, with their values,'} in ${name}`, async () => {
      const program = await start('Subject', {
        compile: { sourceDirectory, optimize },
        launch: { justMyCode: false, env: { ...env, ...invariant } },
        breakAt: ['callee', ...new Set(passes.map(({ probe }) => `probe-${probe}`))],
      });
      const wrong: string[] = [];
      let [stops, shown] = [0, 0];
      for (; await program.nextStopOrEnd(); await program.resume()) {
        // Each probe is seen twice: from its own frame, and from that of the method which it calls.
        const depth = program.marker === 'callee' ? 1 : 0;
        const pass = passes.at(Number(await program.valueOf('Probe.Passed')));
        const frame = await program.frame(depth);
        // Optimized code has no place of its own for some lines.
        if (!pass || program.markerOf(frame) !== `probe-${pass.probe}`) continue;
        stops++;
        const locals = await program.locals(depth);
        for (const constant of probes[pass.probe].outerConstants) {
          await program.valueOf(constant, depth).then(
            (value) => (locals[constant] = value),
            () => undefined,
          );
        }
        const complain = (what: string) => wrong.push(`Line ${frame.line}, frame ${depth}: ${what}`);
        const allowed = probes[pass.probe].allowed();
        for (const [variable, value] of Object.entries(locals)) {
          const printed = pass.values.get(variable);
          if (optimize && unavailable.test(value)) continue;
          if (!allowed.includes(variable)) complain(`${variable} is not in scope`);
          else if (value === printed) shown++;
          else if (printed !== undefined) complain(`${variable} is ${printed}, not ${value}`);
        }
        for (const variable of optimize
          ? []
          : [...probes[pass.probe].required(), ...probes[pass.probe].outerConstants]) {
          if (!(variable in locals)) complain(`${variable} is missing`);
        }
      }
      const printed = 2 * passes.reduce((sum, { values }) => sum + values.size, 0);
      assert.equal(wrong.length, 0, [...new Set(wrong)].join('\n'));
      if (!optimize) assert.equal(stops, 2 * passes.length);
      assert.ok(shown > least * printed, `Only ${shown} of ${printed} values were shown.`);
    });
  }
});
