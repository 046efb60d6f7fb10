import type { Writable } from 'node:stream';
import { addon } from './addon';
import { NativeLibrary } from './native-library';

/** The debugger's own process. */
export interface OwnProcess {
  /** Ends it at once. `process.exit` waits for the workers, and one that is inside a native call never ends. */
  exitNow(code: number): never;
  /** Has the C library give memory back to the system as it is freed, where it would not by itself. */
  returnFreedMemory?(): void;
  /** Its standard output, as a stream whose writes never block the thread. */
  openOutput(): Writable;
  /** Reads what may not be there, without a fault: it gives zeros where there is no memory. */
  probeMemory(address: number, size: number): Buffer;
  /** Copies bytes that a native library has handed out a pointer to. */
  copyMemory(pointer: number, size: number): Buffer;
  /** Calls a function of the C library by the name of its `double` form. Nothing where there is none. */
  callMathLibrary(name: string, isSingle: boolean, operands: number[]): number | undefined;
}

/** The part that differs between systems only in the name of the math library. */
export function cRuntime(mathLibrary: string): Pick<OwnProcess, 'exitNow' | 'callMathLibrary'> {
  const { addressOf } = NativeLibrary.exportsOf(mathLibrary);
  return {
    exitNow: (code) => addon().exitNow(code),
    callMathLibrary(name, isSingle, operands) {
      const address = addressOf(isSingle ? `${name}f` : name);
      return address === 0 ? undefined : addon()[isSingle ? 'callOnFloats' : 'callOnDoubles'](address, ...operands);
    },
  };
}
