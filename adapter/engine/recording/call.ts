import type { NamedValue } from '../messages/recording';
import type { WatchedMethod } from './watched-method';

/** The test that something runs for. Nothing outside a test, as in a fixture or a static constructor. */
export type Owner = Call | undefined;

/** A call as it is being recorded. That of an async method or an iterator spans all its runs. */
export class Call {
  readonly calls: Call[] = [];
  readonly caught: string[] = [];
  readonly yielded: string[] = [];
  arguments: NamedValue[] = [];
  changed: NamedValue[] = [];
  result: string | undefined;
  threw: string | undefined;
  /** False for an exception with which a framework skips or passes a test. */
  isFailure = false;
  state: 'running' | 'ended' | 'unwatched' = 'running';
  readonly owner: Owner;

  constructor(
    readonly method: WatchedMethod,
    owner: Owner | 'itself',
  ) {
    this.owner = owner === 'itself' ? this : owner;
  }
}
