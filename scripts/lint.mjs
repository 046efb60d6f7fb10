// Runs every check, even after one has failed, so that one run shows all that is wrong.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { fail, inRoot, run } from './lib/project.mjs';
import { roslynProject } from './lib/roslyn.mjs';

const tool = (name) => inRoot('node_modules', '.bin', name);

function checkNativeFormat() {
  if (spawnSync('clang-format', ['--version']).error) {
    console.error('Skipped: clang-format is not installed.');
    return 0;
  }
  const files = fs.readdirSync(inRoot('native'), { recursive: true }).filter((file) => /\.(cpp|h)$/.test(file));
  return run('clang-format', ['--dry-run', '--Werror', ...files], { cwd: inRoot('native') });
}

function checkHelper() {
  const strictly = ['--no-incremental', '--disable-build-servers', '-warnaserror', '-p:EnforceCodeStyleInBuild=true'];
  return run('dotnet', ['build', roslynProject, '-v', 'quiet', ...strictly]);
}

const checks = {
  tsc: () => run(tool('tsc'), []),
  'tsc on the tests': () => run(tool('tsc'), ['--project', 'test']),
  ESLint: () => run(tool('eslint'), ['--max-warnings', '0', '.']),
  Prettier: () => run(tool('prettier'), ['--check', '--log-level', 'warn', '.']),
  'dependency-cruiser': () => run(tool('depcruise'), ['adapter', 'extension']),
  'the manifest': () => run(tool('tsx'), ['scripts/manifest.ts', '--check']),
  'clang-format': checkNativeFormat,
  "C#'s analysers": checkHelper,
  'dotnet format': () => run('dotnet', ['format', roslynProject, '--verify-no-changes']),
};

const failed = Object.keys(checks).filter((name) => {
  console.error(`Checking with ${name}...`);
  return checks[name]() !== 0;
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
