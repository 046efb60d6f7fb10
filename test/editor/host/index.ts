// The entry point that the editor calls inside its extension host.
import fs from 'node:fs';

export async function run(): Promise<void> {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ timeout: 300_000, slow: 10_000, color: false, grep: process.env.SHARPSTEP_TEST_GREP });
  // The suites are in this bundle, so mocha has no file to load that would give them its globals.
  mocha.suite.emit('pre-require', globalThis, __filename, mocha);
  await import('./configurations');
  await import('./sessions');
  await import('./views');
  await import('./testing');

  const failures: string[] = [];
  const runner = mocha.run().on('fail', (test, error) => failures.push(`${test.fullTitle()}\n${error.stack}`));
  await new Promise<void>((resolve) => runner.on('end', resolve));
  const report = [`${runner.stats?.passes} passed, ${failures.length} failed`, ...failures].join('\n\n');
  fs.writeFileSync(process.env.SHARPSTEP_TEST_REPORT ?? '', report);
  if (failures.length > 0) throw new Error(`${failures.length} failed.`);
}
