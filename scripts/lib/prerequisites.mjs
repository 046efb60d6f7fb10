import { spawnSync } from 'node:child_process';
import { fail } from './project.mjs';

function outputOf(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

const isInstalled = (command) => outputOf(command, '--version') !== undefined;

function isAtLeast(text, major, minor = 0) {
  const [, foundMajor, foundMinor] = /(\d+)\.(\d+)/.exec(text ?? '') ?? [];
  return Number(foundMajor) > major || (Number(foundMajor) === major && Number(foundMinor) >= minor);
}

export const toolchain = [
  {
    name: 'Linux on x64',
    isMet: () => process.platform === 'linux' && process.arch === 'x64',
    remedy: 'Sharpstep runs nowhere else. Use WSL 2, a container or a virtual machine.',
  },
  {
    name: 'Node.js 20.19 or later',
    isMet: () => isAtLeast(process.versions.node, 20, 19),
    remedy: 'Get it from https://nodejs.org/en/download.',
  },
  {
    name: 'CMake 3.18 or later',
    isMet: () => isAtLeast(outputOf('cmake', '--version'), 3, 18),
    remedy: 'Run `sudo apt install cmake` or `sudo dnf install cmake`.',
  },
  {
    name: 'a C++ compiler',
    isMet: () => [process.env.CXX ?? 'c++', 'g++', 'clang++'].some(isInstalled),
    remedy: 'Run `sudo apt install g++` or `sudo dnf install gcc-c++`.',
  },
  {
    name: 'make',
    isMet: () => process.env.CMAKE_GENERATOR !== undefined || isInstalled('make'),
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
