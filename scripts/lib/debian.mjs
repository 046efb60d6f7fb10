// Unpacks packages of Debian 13 into a folder, without installing them. Debian 12's Wine and qemu are too old for .NET.
import fs from 'node:fs';
import path from 'node:path';
import { fail, inRoot, runQuietly } from './project.mjs';

const release = 'trixie';
const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** The one that this machine uses. */
function mirror() {
  const format = ['--no-release-info', '--format', '$(REPO_URI)'];
  const mirrors = runQuietly('apt-get', ['indextargets', ...format]).split('\n');
  return mirrors.find((address) => /\/debian\/?$/.test(address)) ?? fail('The emulators can be set up only on Debian.');
}

/** `only` takes just the named packages, and otherwise all that they depend on comes too. */
export function unpackDebian(folder, packages, { architecture = 'amd64', only = false } = {}) {
  const apt = inRoot('build', 'platforms', 'apt', architecture);
  const downloads = path.join(apt, 'downloads');
  fs.rmSync(downloads, { recursive: true, force: true });
  for (const part of ['lists', 'downloads']) fs.mkdirSync(path.join(apt, part, 'partial'), { recursive: true });
  fs.writeFileSync(path.join(apt, 'sources.list'), `deb [signed-by=${keyring}] ${mirror()} ${release} main\n`);
  fs.writeFileSync(path.join(apt, 'status'), '');
  const options = Object.entries({
    'Dir::Etc::SourceList': path.join(apt, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Dir::State': apt,
    'Dir::State::Status': path.join(apt, 'status'),
    'Dir::Cache': apt,
    'Dir::Cache::Archives': downloads,
    'APT::Architecture': architecture,
    'APT::Architectures': architecture,
    'Acquire::Languages': 'none',
    'Debug::NoLocking': 'true',
  }).flatMap(([name, value]) => ['-o', `${name}=${value}`]);

  runQuietly('apt-get', [...options, 'update']);
  const fetch = only ? ['download'] : ['install', '--yes', '--download-only', '--no-install-recommends'];
  runQuietly('apt-get', [...options, ...fetch, ...packages], { cwd: downloads });
  fs.mkdirSync(folder, { recursive: true });
  for (const file of fs.readdirSync(downloads).filter((name) => name.endsWith('.deb'))) {
    runQuietly('dpkg', ['--extract', path.join(downloads, file), folder]);
  }
  fs.rmSync(downloads, { recursive: true });
}
