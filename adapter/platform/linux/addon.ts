import { type Addon, addon } from '../addon';

/** native/addon/linux has the reason for each at the top of its file. */
interface LinuxAddon extends Addon {
  /** Runs `stop`. If that takes long, those of the threads that are running are signalled to reach a safe point. */
  whileInterrupting(pid: number, threadIds: Int32Array, stop: () => void): void;
  /** Runs `work` while all threads of the process share one processor. */
  onOneProcessor(pid: number, work: () => void): void;
  /** Makes a loaded library send each header of this size in one write with its data. To be called before `cacheReads`. */
  joinMessages(library: string, headerSize: number, dataSizeOffset: number): void;
  /** Serves the reads of two loaded libraries from whole pages, until a message passes. False if they lack the imports. */
  cacheReads(messenger: string, reader: string): boolean;
  /** Makes a loaded library keep the large block that it would map anew after every resume. */
  reuseBlocks(library: string): void;
  /**
   * Once the program has died, a fault on any thread but the main one ends only that thread. Before that, a null
   * pointer that the loaded library `reader` follows fails only the call.
   */
  surviveFaults(pid: number, reader: string): void;
  /** Native code sees this, unlike a change to a worker's `process.env`. */
  setEnvironment(name: string, value: string): void;
}

export const linuxAddon = addon as () => LinuxAddon;
