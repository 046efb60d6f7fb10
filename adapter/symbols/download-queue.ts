/** How soon a download is wanted: the lowest goes first. It is asked anew whenever a turn is free. */
export type Rank = () => number;

/** Runs a few downloads at a time. */
export class DownloadQueue {
  private readonly waiting: { rank: Rank; start(): void }[] = [];

  constructor(private freeTurns: number) {}

  async run<T>(rank: Rank, download: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ rank, start });
      // Not now: the program is held while a module's load is reported.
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
