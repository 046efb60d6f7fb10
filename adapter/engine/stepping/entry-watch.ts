import { disposeAll } from '../../cordebug/com';
import type { MethodDef } from '../../metadata/definitions';
import type { Module } from '../../target/module';
import type { Thread } from '../../target/thread';
import { entryOf } from '../breakpoints/method-entry';
import type { BoundBreakpoints } from '../control/bound-breakpoints';

/** Ends a step at bodies that it may reach through the framework, where only user code stops a stepper. */
export class EntryWatch implements Disposable {
  private readonly breakpoints = new Map<MethodDef, Disposable>();

  constructor(private readonly boundBreakpoints: BoundBreakpoints) {}

  add(thread: Thread, module: Module, method: MethodDef): void {
    const { site, point } = entryOf(module, method.token);
    if (!point || this.breakpoints.has(method)) return;
    const breakpoint = this.boundBreakpoints.bind(site, {
      onHit: (hit) => (hit === thread ? { kind: 'step' } : undefined),
    });
    this.breakpoints.set(method, breakpoint);
  }

  [Symbol.dispose](): void {
    disposeAll([...this.breakpoints.values()]);
    this.breakpoints.clear();
  }
}
