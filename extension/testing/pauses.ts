/** Puts off each piece of work until its subject has been left alone for a while. */
export class Pauses {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly milliseconds: number) {}

  after(subject: string, work: () => unknown): void {
    clearTimeout(this.timers.get(subject));
    const run = (): void => {
      this.timers.delete(subject);
      work();
    };
    this.timers.set(subject, setTimeout(run, this.milliseconds));
  }

  dispose(): void {
    this.timers.forEach((timer) => clearTimeout(timer));
  }
}
