import { Failure } from './failure';

export const notDecompiled = (module: string, cause: Failure): Failure =>
  new Failure(cause.blame, `${module} could not be decompiled. ${cause.message}`);

export const decompilingNotes = {
  origin: (module: string): string => `decompiled from ${module}`,
  progress: (type: string): string => `Decompiling ${type}`,
  isOff: 'This file is decompiled, and the launch has `"decompile": false`.',
  hasSymbols: (module: string): string =>
    `${module} has symbols, so its decompiled text is not used. Set the breakpoint in its source.`,
};
