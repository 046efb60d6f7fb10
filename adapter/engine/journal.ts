import type { Module } from '../target/module';
import type { Emit } from './events';
import type { Participant } from './participant';
import type { EngineSettings } from './settings';

/** The console lines that the `logging` launch key asks for. */
export class Journal implements Participant {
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
