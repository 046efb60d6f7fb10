import { addon } from '../addon';

let library: number | undefined;

/** Calls a function of the C library by the name of its `double` form. Nothing where there is none. */
export function callMathLibrary(name: string, isSingle: boolean, operands: number[]): number | undefined {
  library ??= addon().openLibrary('libm.so.6');
  const address = addon().findExport(library, isSingle ? `${name}f` : name);
  return address === 0 ? undefined : addon()[isSingle ? 'callOnFloats' : 'callOnDoubles'](address, ...operands);
}
