// The editor and the browser that the tests run in.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isExecutable } from '../../adapter/launch/files';
import { repositoryRoot } from '../support/paths';

const codeServerVersion = '4.114.0';

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(isExecutable);
}

export const chromium = onPath('chromium', 'chromium-browser', 'google-chrome');

/** The one on PATH, or conda-forge's, which is installed on first use if there is a micromamba. */
export function findCodeServer(): string | undefined {
  const prefix = path.join(repositoryRoot, 'build', `code-server-${codeServerVersion}`);
  const installed = path.join(prefix, 'bin', 'code-server');
  const found = onPath('code-server') ?? [installed].find(isExecutable);
  const micromamba = onPath('micromamba');
  if (found || !micromamba) return found;
  fs.rmSync(prefix, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  execFileSync(micromamba, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    ...channel,
    `code-server=${codeServerVersion}`,
  ]);
  return installed;
}
