import type { Thread } from '../../target/thread';
import type { Stop } from '../control/stop';
import { awaitingRows } from './awaiting-rows';
import { fromFailureSite } from './failure-site';
import type { NameFormat } from './frame-name';
import { type FrameView, FrameViews, type StackParts } from './frame-views';
import { folded, type Row } from './rows';
import { runningRows } from './running-rows';

export interface StackFormat extends NameFormat {
  /** Whatever Just My Code says. */
  unfolded?: boolean;
}

export interface StackPage {
  frames: FrameView[];
  /** Known only once the stack has been walked to its end. */
  total?: number;
}

interface WalkedStack {
  rows: Row[];
  rest: Iterator<Row, void> | undefined;
}

/** The stacks of one stop. Each is walked once, and only as far as it is asked for. */
export class Stacks {
  private readonly walked = new Map<string, WalkedStack>();
  private readonly views: FrameViews;

  constructor(
    private readonly parts: StackParts,
    private readonly stop: Stop,
  ) {
    this.views = new FrameViews(parts, stop);
  }

  page(thread: Thread, start: number, count: number, format: StackFormat): StackPage {
    const key = `${thread.id} ${this.stop.threadMoves} ${format.unfolded === true}`;
    const stack = this.walked.get(key) ?? { rows: [], rest: this.rowsOf(thread, format) };
    this.walked.set(key, stack);
    while (stack.rest && stack.rows.length < start + count) {
      const next = stack.rest.next();
      if (next.done) stack.rest = undefined;
      else stack.rows.push(next.value);
    }
    const frames = stack.rows.slice(start, start + count).map((row) => this.views.of(row, format));
    return { frames, total: stack.rest ? undefined : stack.rows.length };
  }

  /** For rows that belong to no thread. */
  framesOf(rows: Row[], format: StackFormat): FrameView[] {
    return [...this.foldedIfWanted(rows, format)].map((row) => this.views.of(row, format));
  }

  private *rowsOf(thread: Thread, format: StackFormat): Generator<Row, void> {
    const isAtException = thread === this.stop.thread && this.stop.reason.kind === 'exception';
    const rows = runningRows(thread, this.parts.userCode, { isPlaced: this.stop.isPlaced(thread), isAtException });
    yield* this.foldedIfWanted(
      isAtException && !format.unfolded ? fromFailureSite(this.parts, thread, rows) : rows,
      format,
    );
    // All at once: code may run in the program between two pages.
    const awaiting = [...this.foldedIfWanted(awaitingRows(this.parts, thread), format)];
    if (awaiting.length === 2 && awaiting[1]?.kind === 'fold') return;
    for (const row of awaiting) this.views.idOf(row);
    yield* awaiting;
  }

  private foldedIfWanted(rows: Iterable<Row>, { unfolded }: StackFormat): Iterable<Row> {
    return this.parts.settings.justMyCode && !unfolded ? folded(rows, this.parts.userCode) : rows;
  }
}
