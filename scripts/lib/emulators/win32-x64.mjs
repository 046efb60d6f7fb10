// Windows under Wine 10 from Debian 13, with conda-forge's Node and .NET SDK for Windows. The machine's root is drive Z.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { unpackDebian } from '../debian.mjs';
import { dotnetRootOf } from '../dotnet-root.mjs';
import { inRoot, runQuietly } from '../project.mjs';
import { whenChanged } from '../stamp.mjs';
import { targets } from '../targets.mjs';

export const name = 'wine';

const home = inRoot('build', 'platforms', 'win32-x64');
const [wine, conda, prefix, esbuild] = ['wine', 'conda', 'prefix', 'esbuild'].map((part) => path.join(home, part));
const libraries = path.join(wine, 'usr/lib/x86_64-linux-gnu');
const [loader, server] = ['wine64', 'wineserver'].map((file) => path.join(wine, 'usr/lib/wine', file));
const relay = path.join(home, 'relay.exe');
const sdk = path.join(conda, 'dotnet');

const debianPackages = [
  'wine64',
  'libwine',
  'libc6',
  'libgcc-s1',
  'libunwind8',
  'liblzma5',
  'zlib1g',
  'libz-mingw-w64',
];
const icuVersion = 78;
const condaPackages = ['nodejs=22', 'dotnet-sdk=10', 'dotnet-runtime=10', 'dotnet-aspnetcore=10', `icu=${icuVersion}`];

const onDriveZ = (file) => `Z:${file.replaceAll('/', '\\')}`;

const wineVariables = {
  WINEPREFIX: prefix,
  WINELOADER: loader,
  WINESERVER: server,
  WINEDEBUG: process.env.WINEDEBUG ?? '-all',
  // Otherwise Wine offers to download its own .NET and browser, and writes into the desktop's menus.
  WINEDLLOVERRIDES: 'mshtml=;winemenubuilder.exe=',
  LC_ALL: 'C.UTF-8',
};

function unpackWine() {
  fs.rmSync(wine, { recursive: true, force: true });
  unpackDebian(wine, debianPackages, { only: true });
  // In place of a script that names the installed one.
  fs.renameSync(`${server}64`, server);
  // They need Debian 13's C library.
  const interpreter = path.join(libraries, 'ld-linux-x86-64.so.2');
  for (const program of [loader, server]) {
    runQuietly('patchelf', ['--set-interpreter', interpreter, '--force-rpath', '--set-rpath', libraries, program]);
  }
  // Debian's server looks for its code pages one folder too deep.
  fs.symlinkSync('.', path.join(wine, 'usr/share/wine/wine'));
  // The package's install script does this. Wine takes only a dll with that mark from its own folder.
  const zlib = fs.readFileSync(path.join(wine, 'usr/x86_64-w64-mingw32/lib/zlib1.dll'));
  zlib.write('Wine builtin DLL\0', 0x40);
  fs.writeFileSync(path.join(libraries, 'wine/x86_64-windows/zlib1.dll'), zlib);
}

function createPrefix() {
  fs.rmSync(prefix, { recursive: true, force: true });
  const env = { ...process.env, ...wineVariables, WINEDLLOVERRIDES: `${wineVariables.WINEDLLOVERRIDES};mscoree=` };
  const inWine = (...args) => runQuietly(loader, args, { env, stdio: 'ignore' });
  inWine('wineboot', '--init');
  // After a crash, Wine's own debugger would write into the program's output, and stay.
  const afterCrash = 'HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion\\AeDebug';
  inWine('reg', 'add', afterCrash, '/v', 'Debugger', '/d', '', '/f');
  runQuietly(server, ['--wait'], { env });
}

/**
 * Windows has ICU as icu.dll, with no version in its functions' names. Wine has none, and .NET would then take its culture
 * data from the system's older functions. So conda-forge's ICU goes into the prefix, behind a library that forwards to it.
 */
function installIcu() {
  const { toolchain } = targets['win32-x64'];
  const system = path.join(prefix, 'drive_c/windows/system32');
  const forwarders = ['icuuc', 'icuin', 'icudt'].flatMap((part) => {
    const file = path.join(conda, 'Library/bin', `${part}${icuVersion}.dll`);
    fs.copyFileSync(file, path.join(system, path.basename(file)));
    const exported = runQuietly(`${toolchain}-objdump`, ['-p', file], { maxBuffer: Infinity }).matchAll(
      new RegExp(String.raw`\] (u\w+)_${icuVersion}$`, 'gm'),
    );
    return [...exported].map(([, name]) => `${name} = ${part}${icuVersion}.${name}_${icuVersion}`);
  });
  const definitions = path.join(home, 'icu.def');
  fs.writeFileSync(definitions, ['EXPORTS', ...forwarders].join('\n'));
  runQuietly(`${toolchain}-g++`, ['-shared', '-nostdlib', '-e0', '-o', path.join(system, 'icu.dll'), definitions]);
}

export function setUp() {
  const step = (part, inputs, action) =>
    whenChanged(path.join(home, `${part}.stamp`), [home, ...inputs], () => {
      console.error(`Setting up ${part} for win32-x64...`);
      action();
    });
  step('Wine', debianPackages, () => (unpackWine(), createPrefix()));
  step('Node and .NET', condaPackages, () => {
    fs.rmSync(conda, { recursive: true, force: true });
    const source = ['--override-channels', '--channel', 'conda-forge', '--platform', 'win-64'];
    runQuietly('micromamba', ['create', '--yes', '--no-deps', '--prefix', conda, ...source, ...condaPackages]);
  });
  step('ICU', [...debianPackages, ...condaPackages], installIcu);
  // Some tests bundle a script.
  const { version } = JSON.parse(fs.readFileSync(inRoot('node_modules', 'esbuild', 'package.json')));
  step('esbuild', [version], () => {
    const options = ['--prefix', esbuild, '--force', '--no-save', '--no-audit', '--ignore-scripts'];
    runQuietly('npm', ['install', ...options, `@esbuild/win32-x64@${version}`]);
  });
  const source = path.join(import.meta.dirname, 'wine-relay.cpp');
  step('the relay', [fs.readFileSync(source)], () =>
    runQuietly(`${targets['win32-x64'].toolchain}-g++`, ['-O1', '-static', '-s', '-o', relay, source]),
  );
}

export function dotnetRoot(major) {
  const addMuxer = (root) => fs.cpSync(path.join(sdk, 'dotnet.exe'), path.join(root, 'dotnet.exe'));
  const root = dotnetRootOf(major, 'win32-x64', addMuxer);
  if (!fs.readdirSync(path.join(sdk, 'sdk')).some((version) => version.startsWith(`${major}.`))) return root;
  // The SDK builds and runs projects too. The runtime that it comes with is not the latest patch.
  fs.cpSync(path.join(root, 'shared'), path.join(sdk, 'shared'), { recursive: true, force: false });
  return sdk;
}

/** Those of the .NET on this machine would mislead the one for Windows. */
const isForHost = ([variable]) => /^(DOTNET_ROOT|TMPDIR$|XDG_|npm_|NODE$)/.test(variable);

export async function run(command, args, { cwd, env: additions = {} }) {
  const paths = Object.entries(additions).map(([variable, value]) => [
    variable,
    value.startsWith('/') ? onDriveZ(value) : value,
  ]);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter((entry) => !isForHost(entry))),
    ...wineVariables,
    WINEPATH: [conda, sdk].map(onDriveZ).join(';'),
    DOTNET_ROOT: onDriveZ(sdk),
    ESBUILD_BINARY_PATH: onDriveZ(path.join(esbuild, 'node_modules/@esbuild/win32-x64/esbuild.exe')),
    ...Object.fromEntries(paths),
  };
  // The services of Wine outlive the first program, and would keep its streams open.
  spawnSync(server, ['--persistent=2'], { env, stdio: 'ignore' });
  spawnSync(loader, ['cmd', '/c', 'exit'], { env, stdio: 'ignore' });

  const runs = path.join(home, 'runs');
  const mark = path.join(runs, String(process.pid));
  fs.mkdirSync(mark, { recursive: true });
  const child = spawn(loader, [relay, command, ...args], { cwd, env, stdio: 'inherit' });
  for (const signal of ['SIGTERM', 'SIGHUP']) process.once(signal, () => child.kill(signal));
  // Ctrl+C reaches the command by itself.
  process.on('SIGINT', () => undefined);
  const [code] = await once(child, 'exit');

  // Runs side by side share the server. The last one ends it, and with it every process that is left.
  fs.rmSync(mark, { recursive: true });
  if (!fs.readdirSync(runs).some((pid) => fs.existsSync(`/proc/${pid}`))) {
    for (const order of ['--kill', '--wait']) spawnSync(server, [order], { env, stdio: 'ignore' });
  }
  return code ?? 1;
}
