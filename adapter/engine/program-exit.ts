// A background thread that tells the debugger anything while the runtime shuts down can hang it or crash it
// (dotnet/runtime pull request 133049). The last managed code before that is `AppContext.OnProcessExit`, which runs the
// program's own exit handlers. So the debugger detaches as that returns.
import { attempt } from '../errors/failure';
import { instructionsOf } from '../target/instructions';
import type { Owner } from './breakpoints/planted';
import type { Participant } from './participant';
import type { RunParts } from './run-parts';

export class ProgramExit implements Participant {
  private isWatched = false;

  constructor(private readonly run: RunParts) {}

  moduleLoaded(): void {
    if (!this.isWatched) attempt(() => this.watch());
    this.isWatched = true;
  }

  private watch(): void {
    const { target, planted, control } = this.run;
    const { module, definition } = target.types.core('System.AppContext');
    const method = definition.methods.find(({ name }) => name === 'OnProcessExit');
    if (!target.profile.confirms('shutdownEvents', () => method !== undefined) || !method) return;
    // Optimized code has no place that is sure to be its end, and to enter precompiled code that has a breakpoint can
    // deadlock while other threads hit theirs.
    using code = module.native.function(method.token);
    code.disableOptimizations();
    const owner: Owner = {
      onHit: (thread) => void control.leaveAtExit(thread),
      // The debugger cannot leave during a call, such as one that ends the program.
      passes: () => () => undefined,
    };
    for (const { name, offset } of instructionsOf(module, method)) {
      if (name === 'ret') planted.plant({ module, method: method.token, offset }, owner);
    }
  }
}
