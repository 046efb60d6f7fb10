import { attempt } from '../../errors/failure';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import type { Participant } from '../participant';
import { entryOf } from './method-entry';
import type { PlantedBreakpoints } from './planted';

/** The entry point of a program with an async Main is a wrapper that the compiler made, which first calls that Main. */
export function writtenMain(module: Module, entryPoint: Token): Token {
  const method = module.metadata.method(entryPoint);
  if (method.name !== '<Main>') return entryPoint;
  const called = instructionsOf(module, method).find(({ name }) => name === 'call')?.operand as Token | undefined;
  return called !== undefined && tableOf(called) === Table.MethodDef ? called : entryPoint;
}

/** Stops at the first statement of the program: that of the first module that has an entry point. */
export class EntryStop implements Participant {
  private isPlanted = false;

  constructor(private readonly planted: PlantedBreakpoints) {}

  moduleLoaded(module: Module): void {
    const entryPoint = this.isPlanted ? undefined : attempt(() => module.image.entryPoint);
    if (entryPoint === undefined) return;
    this.isPlanted = true;
    const breakpoint = this.planted.plant(entryOf(module, writtenMain(module, entryPoint)).site, {
      onHit: () => {
        breakpoint[Symbol.dispose]();
        return { kind: 'entry' };
      },
    });
  }
}
