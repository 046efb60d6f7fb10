import type { DebugProtocol as Dap } from '@vscode/debugprotocol';

export interface PastEvent {
  event: string;
  body: object | undefined;
}

const keptOutput = 32_000;

/** What has been said of the program so far, for a client that joins. Of the output, only the end is kept. */
export class History {
  private readonly facts: PastEvent[] = [];
  private output: Dap.OutputEvent['body'][] = [];
  private outputLength = 0;

  get events(): PastEvent[] {
    this.trim();
    return [...this.facts, ...this.output.map((body) => ({ event: 'output', body }))];
  }

  bodiesOf<Body>(wanted: string): Body[] {
    return this.facts.filter(({ event }) => event === wanted).map(({ body }) => body as Body);
  }

  add(event: string, body: object | undefined): void {
    if (event !== 'output') return void this.facts.push({ event, body });
    const piece = body as Dap.OutputEvent['body'];
    this.output.push(piece);
    this.outputLength += piece.output.length + 1;
    if (this.outputLength > 2 * keptOutput) this.trim();
  }

  private trim(): void {
    this.outputLength = 0;
    const last = this.output.findLastIndex(({ output }) => (this.outputLength += output.length + 1) > keptOutput);
    this.output = this.output.slice(Math.max(last, 0));
    this.outputLength = Math.min(this.outputLength, keptOutput);
  }
}
