import path from 'node:path';

/** As VS Code names platforms, such as `win32-x64`. */
export const targetName = `${process.platform}-${process.arch}` as const;

/** A part of the installation that is built for each platform. A package has only its own platform's. */
export const shipped = (part: 'native' | 'roslyn', ...names: string[]): string =>
  path.join(__dirname, part, targetName, ...names);
