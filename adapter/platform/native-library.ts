import { addon, type NativeArgument } from './addon';

/** A library in this process, whose functions are called by name. */
export class NativeLibrary {
  /** `addressOf` gives 0 for a function that the library lacks. */
  constructor(readonly addressOf: (name: string) => number) {}

  /** Each name is looked for once. */
  static foundBy(find: (name: string) => number): NativeLibrary {
    const addresses = new Map<string, number>();
    return new NativeLibrary((name) => {
      if (!addresses.has(name)) addresses.set(name, find(name));
      return addresses.get(name) ?? 0;
    });
  }

  /** It is loaded at the first use. */
  static exportsOf(file: string, prefix = ''): NativeLibrary {
    let library: number | undefined;
    return NativeLibrary.foundBy((name) => addon().findExport((library ??= addon().openLibrary(file)), prefix + name));
  }

  call(name: string, ...args: NativeArgument[]): number {
    return addon().callFunction(this.addressOf(name), ...args);
  }

  /** For a function whose first parameter is a callback for texts. */
  collect(name: string, ...args: NativeArgument[]): { result: number; texts: string[] } {
    return addon().callCollecting(this.addressOf(name), ...args);
  }
}
