const keptLength = 4_000_000;

interface OutputPage {
  text: string;
  /** Where `text` starts, counted in characters from the start of the run. */
  offset: number;
}

/** What a program has written, with the debugger's own lines among it. Past the limit, the oldest text is dropped. */
export class OutputLog {
  /** Where the part begins that the agent has not been shown. */
  unread = 0;
  private text = '';
  private dropped = 0;

  get length(): number {
    return this.dropped + this.text.length;
  }

  add(text: string): void {
    this.text += text;
    if (this.text.length < 2 * keptLength) return;
    this.dropped += this.text.length - keptLength;
    this.text = this.text.slice(-keptLength);
  }

  /** The page that starts at `offset`, or at the oldest text that is still kept. */
  from(offset: number, size: number): OutputPage {
    const start = Math.min(Math.max(offset, this.dropped), this.length);
    return { text: fitting(this.text.slice(start - this.dropped, start - this.dropped + size), size), offset: start };
  }

  /** The last lines of what is unread. */
  unreadEnd(size: number): OutputPage {
    const start = Math.max(this.unread, this.length - size);
    const text = this.text.slice(start - this.dropped);
    const skipped = start > this.unread ? text.slice(0, -1).indexOf('\n') + 1 : 0;
    return { text: text.slice(skipped), offset: start + skipped };
  }
}

/** Quotes, line ends and colour codes grow when they are escaped, which they are twice in a result's text. */
function fitting(text: string, size: number): string {
  const escaped = JSON.stringify(JSON.stringify(text)).length;
  return escaped > size * 1.3 ? fitting(text.slice(0, Math.floor((text.length * size) / escaped)), size) : text;
}
