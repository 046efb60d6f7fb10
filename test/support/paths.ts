import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const repositoryRoot = path.resolve(__dirname, '..', '..');

/** The built sharpstep.js under test. */
export const sharpstepScript = path.join(
  process.env.SHARPSTEP_TEST_DIST ?? path.join(repositoryRoot, 'dist'),
  'sharpstep.js',
);

/** A new, empty folder. It lies in the run's private TMPDIR, and is removed with it. */
export function temporaryDirectory(): string {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 't')));
}
