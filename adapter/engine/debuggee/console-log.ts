import type { Module } from '../../target/module';
import type { EventHandler } from '../control/event-handler';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';

/** The console lines that the `logging` launch key asks for. */
export class ConsoleLog implements EventHandler {
  constructor(
    private readonly settings: EngineSettings,
    private readonly emit: Emit,
  ) {}

  moduleLoaded(module: Module): void {
    if (!this.settings.logging?.moduleLoad) return;
    this.write(`Loaded ${module.path ?? module.name}. Symbols ${module.symbols.status}.`);
  }

  threadExited(threadId: number): void {
    if (this.settings.logging?.threadExit) this.write(`Thread ${threadId} has exited.`);
  }

  private write(line: string): void {
    this.emit({ kind: 'output', source: 'notice', text: `${line}\n` });
  }
}
