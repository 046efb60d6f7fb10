// Runs tests against native parts built with ASan and UBSan: `npm run test:sanitized -- [FILE.test.ts]...`
import fs from 'node:fs';
import path from 'node:path';
import { runMocha } from './lib/mocha.mjs';
import { fail, inRoot, runQuietly } from './lib/project.mjs';

// Only an adapter that a test starts itself is given ASan's runtime, so tests of `trace`, MCP and the guard are left out.
const coreTests = ['attach', 'launch', 'launch-ending', 'launch-terminal', 'pause'].map(
  (name) => `test/debugger/${name}.test.ts`,
);

const reports = inRoot('build', 'sanitized', 'reports');
fs.rmSync(reports, { recursive: true, force: true });
fs.mkdirSync(reports, { recursive: true });

runQuietly(process.execPath, [inRoot('scripts', 'build.mjs'), '--sanitize']);

// Node is not built with ASan, so its runtime has to be loaded ahead of everything else.
const asan = runQuietly(process.env.CXX ?? 'c++', ['-print-file-name=libasan.so']).trim();
if (!path.isAbsolute(asan)) fail('This needs GCC and its libasan. Run `sudo apt install g++`.');

const logPath = `log_path=${path.join(reports, 'report')}`;
const status = runMocha(process.argv.length > 2 ? process.argv.slice(2) : coreTests, {
  SHARPSTEP_TEST_DIST: inRoot('build', 'sanitized', 'dist'),
  SHARPSTEP_TEST_PRELOAD: asan,
  // Node and the runtime's debugging library both leave their memory to the end of the process.
  ASAN_OPTIONS: `detect_leaks=0:${logPath}`,
  UBSAN_OPTIONS: `print_stacktrace=1:${logPath}`,
});

const found = fs.readdirSync(reports).map((name) => fs.readFileSync(path.join(reports, name), 'utf8'));
if (found.length > 0) fail(`${found.join('\n')}\nThe sanitisers wrote the reports above.`);
process.exit(status);
