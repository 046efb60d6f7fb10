// Takes a fresh or a stale clone to a built one. It imports no package, as none may be installed yet.
import fs from 'node:fs';
import { demand, dotnetSdk, toolchain } from './lib/prerequisites.mjs';
import { fail, inRoot, npm, run } from './lib/project.mjs';

function packagesOf(lockFile) {
  return fs.existsSync(lockFile) ? JSON.parse(fs.readFileSync(lockFile, 'utf8')).packages : {};
}

function arePackagesCurrent() {
  const installed = packagesOf(inRoot('node_modules', '.package-lock.json'));
  return Object.entries(packagesOf(inRoot('package-lock.json'))).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

demand([...toolchain, dotnetSdk]);

if (!arePackagesCurrent()) {
  console.error('Installing packages...');
  const status = run(...npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'));
  if (status !== 0) fail('The packages could not be installed. Check your connection to the npm registry.');
}

process.exit(run(process.execPath, [inRoot('scripts', 'build.mjs')]));
