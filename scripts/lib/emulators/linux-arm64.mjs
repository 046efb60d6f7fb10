// qemu's user mode runs arm64 executables on this machine's kernel and files, beside native ones.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { unpackDebian } from '../debian.mjs';
import { dotnetRootOf, sdkMajor, sdkRoot } from '../dotnet-root.mjs';
import { inRoot, runQuietly } from '../project.mjs';
import { whenChanged } from '../stamp.mjs';
import { targets } from '../targets.mjs';

export const name = 'qemu';

const target = 'linux-arm64';
const folder = inRoot('build', 'platforms', target);
const inFolder = (...parts) => path.join(folder, ...parts);
const sourceOf = (file) => path.join(import.meta.dirname, target, file);

/** Node brings the ICU, OpenSSL and C++ libraries that .NET needs too. */
const packages = ['nodejs'];
const inUsr = (...parts) => inFolder('debian', 'usr', ...parts);

function compile(source, output, ...options) {
  whenChanged(`${output}.stamp`, [fs.readFileSync(sourceOf(source)), ...options], () =>
    runQuietly(`${targets[target].toolchain}-g++`, ['-std=c++20', '-O1', sourceOf(source), '-o', output, ...options]),
  );
}

/** LD_PRELOAD and /etc/ld.so.preload would apply to x64 processes too. So arm64's loader gets a list of its own. */
function preload(library) {
  const loader = inUsr('lib', 'aarch64-linux-gnu', 'ld-linux-aarch64.so.1');
  const code = fs.readFileSync(loader, 'latin1');
  fs.writeFileSync(loader, code.replaceAll('/etc/ld.so.preload', '/usr/ld.so.preload'), 'latin1');
  fs.writeFileSync(inUsr('ld.so.preload'), `${library}\n`);
}

function unpack() {
  console.error('Unpacking qemu, and Node.js for arm64...');
  fs.rmSync(folder, { recursive: true, force: true });
  unpackDebian(inFolder('qemu'), ['qemu-user'], { only: true });
  fs.renameSync(inFolder('qemu', 'usr', 'bin', 'qemu-aarch64'), inFolder('qemu-aarch64'));
  fs.rmSync(inFolder('qemu'), { recursive: true });

  unpackDebian(inFolder('debian'), packages, { architecture: 'arm64' });
  fs.mkdirSync(inFolder('bin'));
  fs.renameSync(inUsr('bin', 'node'), inFolder('bin', 'node'));
  preload('/usr/start-time.so');
}

export function setUp() {
  whenChanged(inFolder('stamp'), packages, unpack);
  compile('start-time.cpp', inUsr('start-time.so'), '-shared', '-fPIC', '-Wl,--as-needed');
  compile('muxer.cpp', inFolder('muxer'));
}

export function dotnetRoot(major) {
  const addMuxer = (root) => fs.copyFileSync(inFolder('muxer'), path.join(root, 'dotnet'));
  return dotnetRootOf(major, target, addMuxer);
}

export async function run(command, args, { cwd, env } = {}) {
  const dotnet = dotnetRoot(sdkMajor());
  const namespaces = ['--user', '--map-root-user', '--mount', '--pid', '--mount-proc', '--kill-child'];
  const inside = ['/bin/sh', sourceOf('enter.sh'), folder, command, ...args];
  const child = spawn('setpriv', ['--pdeathsig', 'KILL', 'unshare', ...namespaces, ...inside], {
    cwd,
    stdio: 'inherit',
    env: {
      ...process.env,
      PATH: [inFolder('bin'), dotnet, process.env.PATH].join(path.delimiter),
      DOTNET_ROOT_ARM64: dotnet,
      SHARPSTEP_EMULATOR_SDK: path.join(sdkRoot(), 'dotnet'),
      // For tests that compile or bundle something.
      CXX: `${targets[target].toolchain}-g++`,
      ESBUILD_BINARY_PATH: inRoot('node_modules', '@esbuild', 'linux-x64', 'bin', 'esbuild'),
      // A common server processor. The default has extensions that are slow to emulate.
      QEMU_CPU: 'neoverse-n1',
      ...env,
    },
  });
  // The command gets Ctrl+C too, and decides when to end.
  const ignore = () => {};
  process.on('SIGINT', ignore);
  const [exitCode] = await once(child, 'exit');
  process.off('SIGINT', ignore);
  return exitCode ?? 1;
}
