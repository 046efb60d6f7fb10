import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '..', '..');

export const inRoot = (...parts) => path.join(root, ...parts);

/** Ends the script with a message, and without a stack trace that would bury it. */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a command on this terminal, and gives its exit code. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  return status ?? 1;
}

/** Runs a command that the script cannot do without. What it printed is shown only if it fails. */
export function runQuietly(command, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, encoding: 'utf8', ...options });
  if (error) fail(`Could not run ${command}: ${error.message}`);
  if (status !== 0) fail(`${stdout}${stderr}\nThis command failed: ${command} ${args.join(' ')}`);
  return stdout;
}

/** The command and the arguments that run npm. On Windows it is a batch file, which only the shell can start. */
export const npm = (...args) =>
  process.platform === 'win32' ? ['cmd.exe', ['/d', '/c', 'npm', ...args]] : ['npm', args];

/** `run` for a package's command. What node_modules/.bin has for it is a batch file on Windows too. */
export function runTool(packageName, command, args, options) {
  const folder = inRoot('node_modules', packageName);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return run(process.execPath, [path.join(folder, bin[command] ?? bin), ...args], options);
}
