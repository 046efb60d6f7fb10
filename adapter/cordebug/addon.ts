import { createRequire } from 'node:module';
import path from 'node:path';
import { addonUnusable } from '../errors/installation';

/** An address in the debugged program. It has 47 bits, so a number holds it exactly. */
export type Address = number & { readonly brand: 'Address' };

/** A typed array is passed as a pointer to its bytes. */
export type NativeArgument = number | bigint | NodeJS.TypedArray;

export interface ReceivedCall {
  interface: number;
  method: number;
  arguments: (number | string)[];
}

export interface Receiver {
  pointer: number;
  /** The oldest call not taken yet, waiting this many milliseconds for one. */
  take(patience: number): ReceivedCall | undefined;
}

interface Addon {
  callMethod(object: number, slot: number, ...args: NativeArgument[]): number;
  callFunction(address: number, ...args: NativeArgument[]): number;
  callOnDoubles(address: number, ...args: number[]): number;
  callOnFloats(address: number, ...args: number[]): number;
  /** Passes first a callback that takes a UTF-16 text, and gives the texts that it was called with. */
  callCollecting(address: number, ...args: NativeArgument[]): { result: number; texts: string[] };
  createReceiver(interfaces: { id: Uint8Array; signatures: string[] }[], wake: () => void): Receiver;
  /** Runs `hold`. If that takes long, those of the threads that are running are signalled to come to a halt. */
  whileInterrupting(pid: number, threadIds: Int32Array, hold: () => void): void;
  /** Runs `work` while all threads of the process share one processor. */
  onOneProcessor(pid: number, work: () => void): void;
  /** Makes a loaded library send each header of this size in one write with its data. To be called before `cacheReads`. */
  joinMessages(library: string, headerSize: number, dataSizeOffset: number): void;
  /** Serves the reads of two loaded libraries from whole pages, until a message passes. False if they lack the imports. */
  cacheReads(messenger: string, reader: string): boolean;
  /** Makes a loaded library keep the large block that it would map anew after every resume. */
  reuseBlocks(library: string): void;
  /**
   * Once the program has died, a fault on any thread but the main one costs only that thread. Before that, a null
   * pointer that the loaded library `reader` follows costs only the call.
   */
  surviveFaults(pid: number, reader: string): void;
  openLibrary(file: string): number;
  /** 0 when the library has no such export. */
  findExport(library: number, name: string): number;
  /** Native code sees this, unlike a change to a worker's `process.env`. */
  setEnvironment(name: string, value: string): void;
  exitNow(code: number): never;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  try {
    return (loaded ??= createRequire(__filename)(path.join(__dirname, 'native', 'sharpstep.node')) as Addon);
  } catch (error) {
    throw addonUnusable((error as Error).message.replace(/\n.*/s, ''));
  }
}
