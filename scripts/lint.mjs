// Runs every check, even after one has failed, so that one run shows all that is wrong.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { deltasProject } from './lib/deltas.mjs';
import { fail, inRoot, run, runTool } from './lib/project.mjs';
import { recorderProject } from './lib/recorder.mjs';
import { roslynProject } from './lib/roslyn.mjs';

/** For a tool that npm does not install. */
function runIfInstalled(command, args, options) {
  if (!spawnSync(command, ['--version']).error) return run(command, args, options);
  console.error(`Skipped: ${command} is not installed.`);
  return 0;
}

function checkNativeFormat() {
  const files = ['native', 'scripts'].flatMap((folder) =>
    fs
      .readdirSync(inRoot(folder), { recursive: true })
      .filter((file) => /\.(cpp|h)$/.test(file))
      .map((file) => inRoot(folder, file)),
  );
  const style = `--style=file:${inRoot('native', '.clang-format')}`;
  return runIfInstalled('clang-format', ['--dry-run', '--Werror', style, ...files]);
}

function checkHelper(project) {
  const strictly = ['--no-incremental', '--disable-build-servers', '-warnaserror', '-p:EnforceCodeStyleInBuild=true'];
  return run('dotnet', ['build', project, '-v', 'quiet', ...strictly]);
}

const checks = {
  tsc: () => runTool('typescript', 'tsc', []),
  'tsc on the tests': () => runTool('typescript', 'tsc', ['--project', 'test']),
  ESLint: () => runTool('eslint', 'eslint', ['--max-warnings', '0', '.']),
  Prettier: () => runTool('prettier', 'prettier', ['--check', '--log-level', 'warn', '.']),
  'dependency-cruiser': () => runTool('dependency-cruiser', 'depcruise', ['adapter', 'extension']),
  'the manifest': () => runTool('tsx', 'tsx', ['scripts/manifest.ts', '--check']),
  'clang-format': checkNativeFormat,
  actionlint: () => runIfInstalled('actionlint', []),
  "C#'s analysers": () => checkHelper(roslynProject) || checkHelper(deltasProject) || checkHelper(recorderProject),
  'dotnet format': () =>
    run('dotnet', ['format', roslynProject, '--verify-no-changes']) ||
    run('dotnet', ['format', 'whitespace', deltasProject, '--folder', '--verify-no-changes']) ||
    run('dotnet', ['format', 'whitespace', recorderProject, '--folder', '--verify-no-changes']),
};

const failed = Object.keys(checks).filter((name) => {
  console.error(`Checking with ${name}...`);
  return checks[name]() !== 0;
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
