import path from 'node:path';
import { addonUnusable } from '../errors/installation';
import { shipped } from './shipped';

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
  /** Whether there is a call within this many milliseconds. It keeps the processor, and the call must then be taken. */
  poll(patience: number): boolean;
}

/** What the addon has on every system. A system's folder declares what its own native sources add. */
export interface Addon {
  callMethod(object: number, slot: number, ...args: NativeArgument[]): number;
  callFunction(address: number, ...args: NativeArgument[]): number;
  /** For a function whose result is a pointer, and not 32 bits. */
  callForAddress(address: number, ...args: NativeArgument[]): number;
  callOnDoubles(address: number, ...args: number[]): number;
  callOnFloats(address: number, ...args: number[]): number;
  /** Passes first a callback that takes a UTF-16 text, and gives the texts that it was called with. */
  callCollecting(address: number, ...args: NativeArgument[]): { result: number; texts: string[] };
  createReceiver(interfaces: { id: Uint8Array; signatures: string[] }[], wake: () => void): Receiver;
  /** Gives an ICorDebugDataTarget. `read` gives as many of the bytes as there are. */
  createDataTarget(
    platform: number,
    read: (address: number, size: number) => Uint8Array,
    contextOf: (threadId: number) => Uint8Array | undefined,
  ): number;
  openLibrary(file: string): number;
  /** 0 when the library has no such export. */
  findExport(library: number, name: string): number;
  exitNow(code: number): never;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  if (loaded) return loaded;
  try {
    const library = { exports: {} };
    process.dlopen(library, path.toNamespacedPath(shipped('native', 'sharpstep.node')));
    return (loaded = library.exports as Addon);
  } catch (error) {
    throw addonUnusable((error as Error).message.replace(/\.?\r?\n.*/s, ''));
  }
}
