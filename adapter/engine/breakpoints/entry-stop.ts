import { attempt } from '../../errors/failure';
import type { Module } from '../../target/module';
import type { Participant } from '../participant';
import { entryOf } from './method-entry';
import type { PlantedBreakpoints } from './planted';

/** Stops at the first statement of the program: that of the first module that has an entry point. */
export class EntryStop implements Participant {
  private isPlanted = false;

  constructor(private readonly planted: PlantedBreakpoints) {}

  moduleLoaded(module: Module): void {
    const entryPoint = this.isPlanted ? undefined : attempt(() => module.image.entryPoint);
    if (entryPoint === undefined) return;
    this.isPlanted = true;
    // For an async Main, the image names a wrapper that the compiler made, and the PDB the method that the user wrote.
    const breakpoint = this.planted.plant(entryOf(module, module.pdb?.entryPoint ?? entryPoint).site, {
      onHit: () => {
        breakpoint[Symbol.dispose]();
        return { kind: 'entry' };
      },
    });
  }
}
