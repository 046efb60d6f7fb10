// A background thread that tells the debugger anything while the runtime shuts down can hang it or crash it
// (dotnet/runtime pull request 133049). The last managed code before that is `AppContext.OnProcessExit`, which runs the
// program's own exit handlers. So the debugger detaches as that returns.
import { attempt } from '../../errors/failure';
import { instructionsOf } from '../../target/instructions';
import type { BreakpointOwner } from './bound-breakpoints';
import type { EventHandler } from './event-handler';
import type { ControlParts } from './parts';

export class ProgramExit implements EventHandler {
  private isWatched = false;

  constructor(private readonly parts: ControlParts) {}

  moduleLoaded(): void {
    if (!this.isWatched) attempt(() => this.watch());
    this.isWatched = true;
  }

  private watch(): void {
    const { target, boundBreakpoints, control } = this.parts;
    const { module, definition } = target.types.core('System.AppContext');
    const method = definition.methods.find(({ name }) => name === 'OnProcessExit');
    if (!target.profile.confirms('shutdownEvents', () => method !== undefined) || !method) return;
    // Optimized code has no place that is sure to be its end, and to enter precompiled code that has a breakpoint can
    // deadlock while other threads hit theirs.
    using code = module.native.function(method.token);
    code.disableOptimizations();
    const owner: BreakpointOwner = {
      onHit: (thread) => void control.leaveAtExit(thread),
      // The debugger cannot leave during a func-eval, such as one that ends the program.
      passes: () => () => undefined,
    };
    for (const { name, offset } of instructionsOf(module, method)) {
      if (name === 'ret') boundBreakpoints.bind({ module, method: method.token, offset }, owner);
    }
  }
}
