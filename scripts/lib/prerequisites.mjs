import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { fail } from './project.mjs';
import { hostTarget, targets } from './targets.mjs';

const isWindows = process.platform === 'win32';

function outputOf(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

const isInstalled = (command) => outputOf(command, '--version') !== undefined;

function isAtLeast(text, major, minor = 0) {
  const [, foundMajor, foundMinor] = /(\d+)\.(\d+)/.exec(text ?? '') ?? [];
  return Number(foundMajor) > major || (Number(foundMajor) === major && Number(foundMinor) >= minor);
}

/** Its compiler is on no PATH, and CMake finds it all the same. */
function hasVisualStudio() {
  const locator = path.join(
    process.env['ProgramFiles(x86)'] ?? '',
    'Microsoft Visual Studio',
    'Installer',
    'vswhere.exe',
  );
  const component = 'Microsoft.VisualStudio.Component.VC.Tools.x86.x64';
  return Boolean(outputOf(locator, '-products', '*', '-requires', component, '-property', 'installationPath')?.trim());
}

export const toolchain = [
  {
    name: 'Windows on x64, or Linux with glibc on x64 or arm64',
    isMet: () => hostTarget in targets && (isWindows || 'glibcVersionRuntime' in process.report.getReport().header),
    remedy: 'Use a container with Debian or Ubuntu, such as a dev container.',
  },
  {
    name: 'Node.js 20.19 or later',
    isMet: () => isAtLeast(process.versions.node, 20, 19),
    remedy: 'Get it from https://nodejs.org/en/download.',
  },
  {
    name: 'CMake 3.18 or later',
    isMet: () => isAtLeast(outputOf('cmake', '--version'), 3, 18),
    remedy: isWindows
      ? 'Run `winget install Kitware.CMake`.'
      : 'Run `sudo apt install cmake` or `sudo dnf install cmake`.',
  },
  {
    name: 'a C++ compiler',
    isMet: () => [process.env.CXX ?? 'c++', 'g++', 'clang++'].some(isInstalled) || (isWindows && hasVisualStudio()),
    remedy: isWindows
      ? 'Install the Build Tools for Visual Studio 2022, with "Desktop development with C++".'
      : 'Run `sudo apt install g++` or `sudo dnf install gcc-c++`.',
  },
  {
    name: 'make',
    isMet: () => isWindows || process.env.CMAKE_GENERATOR !== undefined || isInstalled('make'),
    remedy: 'Run `sudo apt install make` or `sudo dnf install make`.',
  },
];

export const crossCompiler = ({ toolchain: prefix, debian }) => ({
  name: `${prefix}-g++`,
  isMet: () => isInstalled(`${prefix}-g++`),
  remedy: `Run \`sudo apt install ${debian}\`.`,
});

export const dotnetSdk = {
  name: 'the .NET SDK, 8 or later',
  isMet: () => (outputOf('dotnet', '--list-sdks') ?? '').split('\n').some((sdk) => isAtLeast(sdk, 8)),
  remedy: 'Get it from https://dotnet.microsoft.com/download, and put `dotnet` on PATH.',
};

/** Ends the script if anything is missing, naming all of it at once. */
export function demand(prerequisites) {
  const missing = prerequisites.filter(({ isMet }) => !isMet());
  if (missing.length > 0) fail(missing.map(({ name, remedy }) => `Sharpstep needs ${name}. ${remedy}`).join('\n'));
}
