import { staleReference } from '../../errors/display';
import type { Children, Row } from '../../values/display/row';
import type { Format, View } from '../../values/display/view';
import type { Invoker } from '../../values/invoker';
import type { Scope } from '../../values/scope';
import type { Stop } from '../control/stop';
import type { EngineRequest } from '../messages/requests';

/** Where rows are shown: in which frame, and in what format they and all under them. */
export interface RowContext {
  readonly scope: Scope;
  readonly format: Format;
  /** For a hover, and all that is opened from it: no setting lets it run code unasked. */
  readonly isPassive?: boolean;
}

/** What one request has for opening a container. */
export interface Viewer {
  readonly view: View;
  /** Runs code in the program. Only a lazy row that the user expands may use it. */
  readonly funcEval: () => Invoker;
  readonly request: EngineRequest | undefined;
}

export type Opener = (viewer: Viewer) => Children;

/** Something that the client can expand. */
interface Container extends RowContext {
  readonly open: Opener;
  /** The one that it opens. A scope has none. */
  readonly row: Row | undefined;
  /** The rows that the client has been given, by name. */
  readonly listed: Map<string, Row>;
}

/** It never starts over, so a number from one stop cannot mean another value at a later one. */
let lastReference = 0;

const tables = new WeakMap<Stop, References>();

/** The numbers by which the client knows what it can expand during one stop. */
export class References {
  private readonly containers = new Map<number, Container>();

  static of(stop: Stop): References {
    let table = tables.get(stop);
    if (!table) tables.set(stop, (table = new References()));
    return table;
  }

  add(open: Opener, rowContext: RowContext, row?: Row): number {
    this.containers.set(++lastReference, { ...rowContext, open, row, listed: new Map() });
    return lastReference;
  }

  container(reference: number): Container {
    const container = this.containers.get(reference);
    if (!container) throw staleReference();
    return container;
  }
}
