// The platforms that Sharpstep is built for, named as Node and VS Code name them.
import { fail } from './project.mjs';

/** `toolchain` is the prefix of the compiler that builds for it on Linux x64, and `debian` the package that has that. */
export const targets = {
  'linux-x64': {
    system: 'Linux',
    runtimeIdentifier: 'linux-x64',
    toolchain: 'x86_64-linux-gnu',
    debian: 'g++-x86-64-linux-gnu',
  },
  'linux-arm64': {
    system: 'Linux',
    runtimeIdentifier: 'linux-arm64',
    toolchain: 'aarch64-linux-gnu',
    debian: 'g++-aarch64-linux-gnu',
  },
  'win32-x64': {
    system: 'Windows',
    runtimeIdentifier: 'win-x64',
    toolchain: 'x86_64-w64-mingw32',
    debian: 'g++-mingw-w64-x86-64-posix',
  },
};

export const hostTarget = `${process.platform}-${process.arch}`;

export function requireTarget(name) {
  if (Object.hasOwn(targets, name)) return name;
  return fail(`"${name}" is no platform of Sharpstep's. Choose one of: ${Object.keys(targets).join(', ')}.`);
}
