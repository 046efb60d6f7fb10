// A child's adapter and the program's exchange lines: `go` lets the child run, `flush` is answered by `flushed` once the
// child's output so far has been sent to the client, and `echoed KIND` tells of log entries that this output holds.
import { type LineChannel, reachGate } from '../../launch/children/gate';
import type { ProcessToDebug } from '../../launch/process-to-debug';
import type { Connection } from '../feature';
import { showLogsOnce } from '../program/launch-context';
import { settleWithin } from '../time-limit';
import type { ParentAdapter } from './configuration';

/** The other adapter's client may have stopped reading, which must not keep a stop from this one. */
const flushLimitMs = 500;

/** The side of the child's adapter. The child goes on when this closes, and so also when the adapter dies. */
export class ParentLink {
  private readonly channel: LineChannel;
  private readonly flushes: (() => void)[] = [];

  constructor(
    private readonly connection: Connection,
    pid: number,
    private readonly parent: ParentAdapter,
  ) {
    this.channel = reachGate(parent, pid);
    if (parent.showsOutput) showLogsOnce(connection);
    this.channel.onLine = (line) => {
      if (line === 'flushed') this.flushes.shift()?.();
      else connection.program.logEchoes?.noteEchoed(line.replace(/^echoed /, ''));
    };
  }

  /** The child as it is while it waits at the gate. */
  held(child: ProcessToDebug): ProcessToDebug {
    const go = (): void => this.channel.send('go');
    return {
      ...child,
      // The runtime tells of nothing that happens before it has taken note of its debugger.
      go: () => void this.connection.engine.call('attached').then(go, go),
      flush: () => (this.parent.showsOutput ? this.flush() : Promise.resolve()),
      outputGauge: this.parent.showsOutput ? undefined : 'none',
    };
  }

  close(): void {
    this.channel.close();
  }

  private async flush(): Promise<void> {
    this.channel.send('flush');
    const flushed = new Promise<void>((resolve) => this.flushes.push(resolve));
    await settleWithin(flushLimitMs, Promise.race([flushed, this.channel.closed]));
  }
}

/** The side of the program's adapter. */
export function serveLink(link: LineChannel, { program }: Connection, toDebug: ProcessToDebug, go: () => void): void {
  link.onLine = (line) => {
    if (line === 'go') go();
    if (line === 'flush') void toDebug.flush().then(() => link.send('flushed'));
  };
  const stopTelling = program.logEchoes?.onEchoed((kind) => link.send(`echoed ${kind}`));
  void link.closed.then(() => {
    stopTelling?.();
    go();
  });
}
