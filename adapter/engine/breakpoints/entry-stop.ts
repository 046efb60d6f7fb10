import { attempt } from '../../errors/failure';
import { Table, tableOf, type Token } from '../../metadata/tokens';
import { instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import type { BoundBreakpoints } from '../control/bound-breakpoints';
import type { EventHandler } from '../control/event-handler';
import { entryOf } from './method-entry';

/** The entry point of a program with an async Main is a wrapper that the compiler made, which first calls that Main. */
export function writtenMain(module: Module, entryPoint: Token): Token {
  const method = module.metadata.method(entryPoint);
  if (method.name !== '<Main>') return entryPoint;
  const called = instructionsOf(module, method).find(({ name }) => name === 'call')?.operand as Token | undefined;
  return called !== undefined && tableOf(called) === Table.MethodDef ? called : entryPoint;
}

/** Stops at the first statement of the program: that of the first module that has an entry point. */
export class EntryStop implements EventHandler {
  private isBound = false;

  constructor(private readonly boundBreakpoints: BoundBreakpoints) {}

  moduleLoaded(module: Module): void {
    const entryPoint = this.isBound ? undefined : attempt(() => module.image.entryPoint);
    if (entryPoint === undefined) return;
    this.isBound = true;
    const breakpoint = this.boundBreakpoints.bind(entryOf(module, writtenMain(module, entryPoint)).site, {
      onHit: () => {
        breakpoint[Symbol.dispose]();
        return { kind: 'entry' };
      },
    });
  }
}
