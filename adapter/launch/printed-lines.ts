const mostLines = 10_000;

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** The latest lines that a runner has printed, to tell whether a result's output has been shown already. */
export class PrintedLines {
  private lines: string[] = [];
  private unfinished = '';

  add(text: string): void {
    const whole = this.unfinished + text;
    const end = whole.lastIndexOf('\n') + 1;
    this.unfinished = whole.slice(end).slice(-mostLines);
    for (const line of linesOf(whole.slice(0, end))) this.lines.push(line);
    if (this.lines.length > 2 * mostLines) this.lines = this.lines.slice(-mostLines);
  }

  /** Whether each line of the text was printed. Those of other tests may have come between. Each counts once. */
  take(text: string): boolean {
    const wanted = linesOf(text);
    if (wanted.length === 0) return true;
    const rest = [...this.lines];
    for (const line of wanted) {
      const index = rest.indexOf(line);
      if (index < 0) return false;
      rest.splice(index, 1);
    }
    this.lines = rest;
    return true;
  }

  /** Gives the lines that nothing has taken, and forgets them. */
  drain(): string[] {
    this.add('\n');
    return this.lines.splice(0);
  }
}
