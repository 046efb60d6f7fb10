import { hidden, maskSecrets, privateKeyStart } from '../wire/secrets';

const keptLength = 4_000_000;
const longestSecret = 16_000;

interface OutputPage {
  text: string;
  /** Where `text` starts, counted in characters from the start of the run. */
  offset: number;
}

/** What a program has written, with the debugger's own lines among it. Past the limit, the oldest text is dropped. */
export class OutputLog {
  /** Where the part begins that the agent has not been shown. */
  unread = 0;
  private settled = '';
  private dropped = 0;

  /** The end of the output as it came. More may yet come that shows it to be a credential. */
  private unsettled = '';
  private maskedEnd = '';

  constructor(private readonly hidesSecrets: boolean) {}

  get length(): number {
    return this.dropped + this.settled.length + this.maskedEnd.length;
  }

  add(text: string): void {
    if (this.hidesSecrets) this.addMasked(text);
    else this.settled += text;
    if (this.settled.length < 2 * keptLength) return;
    this.dropped += this.settled.length - keptLength;
    this.settled = this.settled.slice(-keptLength);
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

  private get text(): string {
    return this.settled + this.maskedEnd;
  }

  /** A page may start or end anywhere, so masking cannot wait until one is read. */
  private addMasked(piece: string): void {
    // The adapter masks each piece by itself, and so only the start of a secret that two pieces share.
    const text = this.unsettled + (this.unsettled.endsWith(hidden) ? piece.replace(/^[^\s;&"']+/, '') : piece);
    const key = text.lastIndexOf('-----BEGIN ');
    const isInKey = key >= 0 && privateKeyStart.test(text.slice(key)) && !text.includes('-----END ', key);
    const open = isInKey ? key : text.lastIndexOf('\n') + 1;
    const settled = text.length - open > longestSecret ? text.length : open;
    this.settled += maskSecrets(text.slice(0, settled));
    this.unsettled = text.slice(settled);
    this.maskedEnd = maskSecrets(this.unsettled);
    this.unread = Math.min(this.unread, this.length);
  }
}

/** Quotes, line ends and colour codes grow when they are escaped, which they are twice in a result's text. */
function fitting(text: string, size: number): string {
  const escaped = JSON.stringify(JSON.stringify(text)).length;
  return escaped > size * 1.3 ? fitting(text.slice(0, Math.floor((text.length * size) / escaped)), size) : text;
}
