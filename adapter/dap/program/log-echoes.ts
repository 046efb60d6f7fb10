// A .NET host logs to the console and to the debugger alike, so a debug console that shows both would have each entry
// twice. Filters can differ between the two, by category and level. So the debugger's copy is dropped only for a
// category and level that the console has been seen to get.

const levels = ['Trace', 'Debug', 'Information', 'Warning', 'Error', 'Critical'];
const shortLevels = ['trce', 'dbug', 'info', 'warn', 'fail', 'crit'];
const syslogLevels = [7, 7, 6, 4, 3, 2];

const debugEntry = new RegExp(String.raw`^(\S.*?): (${levels.join('|')}): `);
// The console's formatters: simple, with any colours, JSON and systemd.
const simpleEntry = new RegExp(String.raw`(${shortLevels.join('|')})(?:\x1b\[\d+m)*: (\S.{0,400}?)\[-?\d+\]`, 'g');
const jsonEntry = /"LogLevel": ?"(\w+)",\s*"Category": ?"([^"]+)"/g;
const systemdEntry = /^<(\d)>(?:.{0,40}? )??(\S+?)\[-?\d+\]/gm;

/** The console is written by a thread of its own, and so comes later. */
const patienceMs = 1000;
const longestHeading = 500;

function* kindsIn(text: string): Generator<string> {
  for (const [, level = '', category] of text.matchAll(simpleEntry))
    yield `${levels[shortLevels.indexOf(level)]} ${category}`;
  for (const [, level, category] of text.matchAll(jsonEntry)) yield `${level} ${category}`;
  for (const [, number, category] of text.matchAll(systemdEntry))
    yield* levels.filter((_, index) => syslogLevels[index] === Number(number)).map((level) => `${level} ${category}`);
}

export class LogEchoes {
  /** By level and category. */
  private readonly isEchoed = new Map<string, boolean>();
  private readonly listeners = new Set<(kind: string) => void>();
  private held: { kind: string; text: string }[] = [];
  private timer: NodeJS.Timeout | undefined;
  /** A heading can be split between two pieces of output. */
  private tail = '';

  constructor(private readonly show: (text: string) => void) {}

  /** What the program has written to its console. */
  notePrinted(output: string): void {
    const text = this.tail + output;
    this.tail = text.slice(-longestHeading);
    for (const kind of kindsIn(text)) this.noteEchoed(kind);
  }

  /** The console gets the entries of this level and category. */
  noteEchoed(kind: string): void {
    if (this.isEchoed.get(kind)) return;
    this.isEchoed.set(kind, true);
    this.held = this.held.filter((entry) => entry.kind !== kind);
    for (const listener of this.listeners) listener(kind);
  }

  /** For the session of a child that shares the console. `listener` gets each kind, past or to come, until the result is called. */
  onEchoed(listener: (kind: string) => void): () => void {
    for (const [kind, isEchoed] of this.isEchoed) if (isEchoed) listener(kind);
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** What the program has written to the debugger. */
  add(text: string): void {
    const [, category, level] = debugEntry.exec(text) ?? [];
    const kind = `${level} ${category}`;
    const isEchoed = level ? this.isEchoed.get(kind) : false;
    if (isEchoed === false) this.show(text);
    if (isEchoed !== undefined) return;
    if (this.held.push({ kind, text }) > 1) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), patienceMs).unref();
  }

  /** Shows the entries that still wait for their echo. */
  flush(): void {
    for (const { kind, text } of this.held.splice(0)) {
      this.isEchoed.set(kind, false);
      this.show(text);
    }
  }
}
