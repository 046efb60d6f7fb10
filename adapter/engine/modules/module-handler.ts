import type { Module } from '../../target/module';

/** A part of the engine that follows modules as they come and go. The program is synchronized during each call. */
export interface ModuleHandler {
  /** For what the runtime allows only before the first `Continue`. No breakpoint may be touched yet. */
  moduleLoading?(module: Module): void;
  moduleLoaded?(module: Module): void;
  moduleUnloading?(module: Module): void;
  /** Hot Reload has given it new code, or its code new lines. */
  moduleEdited?(module: Module): void;
  /** A search for the symbols of a loaded module has ended. Unless it found them, the program may be running. */
  symbolsChanged?(module: Module): void;
  /** Whether it could do more with the symbols of this module, which are then fetched sooner. */
  awaitsSymbols?(module: Module): boolean;
}
