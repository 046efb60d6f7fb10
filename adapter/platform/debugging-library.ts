import { debuggingLibraryUnusable } from '../errors/runtime';
import { addon } from './addon';

/** `exported` gives an export's address, or throws. */
export function openDebuggingLibrary(file: string): { library: number; exported: (name: string) => number } {
  let library: number;
  const native = addon();
  try {
    library = native.openLibrary(file);
  } catch (error) {
    throw debuggingLibraryUnusable(file, error instanceof Error ? error.message : String(error));
  }
  const exported = (name: string): number => {
    const address = native.findExport(library, name);
    if (address === 0) throw debuggingLibraryUnusable(file, `it does not export ${name}`);
    return address;
  };
  return { library, exported };
}
