/** A download's priority: the lowest goes first. It is recomputed whenever a slot is free. */
export type Rank = () => number;

/** Runs a few downloads at a time. */
export class DownloadQueue {
  private readonly waiting: { rank: Rank; start(): void }[] = [];

  constructor(private freeTurns: number) {}

  async run<T>(rank: Rank, download: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ rank, start });
      // Deferred, as the program is stopped during a module's load callback.
      setImmediate(() => this.giveTurn());
    });
    try {
      return await download();
    } finally {
      this.freeTurns++;
      this.giveTurn();
    }
  }

  private giveTurn(): void {
    if (this.freeTurns === 0 || this.waiting.length === 0) return;
    const ranks = this.waiting.map(({ rank }) => rank());
    this.freeTurns--;
    this.waiting.splice(ranks.indexOf(Math.min(...ranks)), 1)[0]?.start();
  }
}
