import { listingCancelled, noSuchRow, valueReplaced } from '../../errors/display';
import { attempt, reported } from '../../errors/failure';
import { typeName } from '../../target/types/names';
import { type Page, pageOf } from '../../values/display/pages';
import type { Row } from '../../values/display/row';
import type { Format, View } from '../../values/display/view';
import { contextAt } from '../evaluation/context';
import { withImplicitFuncEval } from '../evaluation/interpret-or-run';
import { FuncEvalInvoker } from '../func-eval/invoker';
import { failureOutcome, type Outcome, outcomeOf } from './outcome';
import type { StopRequest } from './parts';
import { type Viewer, type Opener, References, type RowContext } from './references';
import type { ShownRow } from './shown-row';
import { viewOf } from './view';

/** Makes a row anew, from the variable or the expression that it comes from. */
type Again = (viewer: Viewer) => Row | undefined;

/** Turns rows into what the client is told of them, for one request. */
export class Inspector {
  readonly viewer: Viewer;
  private readonly references: References;
  private readonly parts: StopRequest['parts'];

  constructor(
    { parts, stop, request }: StopRequest,
    private readonly rowContext: RowContext,
  ) {
    const { scope, format, isPassive } = rowContext;
    const funcEval: Viewer['funcEval'] = () =>
      new FuncEvalInvoker(contextAt(parts, stop, scope, request), { copiesObjects: true });
    const isImplicit = parts.settings.expressionEvaluationOptions?.allowImplicitFuncEval && !isPassive;
    const invoker = isImplicit ? withImplicitFuncEval(scope.invoker, funcEval) : scope.invoker;
    this.viewer = { view: viewOf(scope.withInvoker(invoker), format), funcEval, request };
    this.references = References.of(stop);
    this.parts = parts;
  }

  list(reference: number, page: Page): ShownRow[] {
    const { open, listed } = this.references.container(reference);
    return pageOf(open(this.viewer), page).map((row, position) => {
      if (this.viewer.request?.isCancelled()) throw listingCancelled();
      listed.set(row.name, row);
      return this.show(row, (viewer) => {
        const rows = pageOf(open(viewer), page);
        return [rows[position], ...rows].find((each) => each?.name === row.name);
      });
    });
  }

  /** The row of this name: the one that the client has been given, or else one of those that it would be. */
  find(reference: number, name: string): Row {
    const { open, listed } = this.references.container(reference);
    const position = Number(/^\[(\d+)\]$/.exec(name)?.[1] ?? 0);
    const within = (page: Page): Row | undefined => pageOf(open(this.viewer), page).find((row) => row.name === name);
    const row = listed.get(name) ?? within({ start: position, count: 1 }) ?? within({});
    if (!row) throw noSuchRow(name);
    return row;
  }

  /** A row that cannot be read shows why, in place of its value. */
  show(row: Row, again?: Again): ShownRow {
    try {
      return this.read(row, again);
    } catch (error) {
      const failure = reported(error);
      const { source } = row;
      const type = source.kind === 'stored' ? attempt(() => typeName(source.value.type)) : undefined;
      return this.register(row, { ...failureOutcome(failure, this.viewer.view), type });
    }
  }

  /** Like `show`, but fails for a row that cannot be read. `own` applies to the row, and not to those under it. */
  read(row: Row, again: Again = () => row, own?: Format): ShownRow {
    const formatted = (view: View): View => ({ ...view, format: { ...view.format, ...own } });
    const outcome = outcomeOf(row, formatted(this.viewer.view));
    if (!outcome.open || outcome.isLazy) return this.register(row, outcome);
    const open = this.lasting(outcome.open, (viewer) => {
      const fresh = again(viewer);
      return fresh && outcomeOf(fresh, formatted(viewer.view));
    });
    return this.register(row, { ...outcome, open });
  }

  /** A func-eval may have moved, changed or replaced the value and all above it, so after one it is found again. */
  private lasting(first: Opener, find: (viewer: Viewer) => Outcome | undefined): Opener {
    const { memory } = this.rowContext.scope.target;
    let known = { epoch: memory.epoch, open: first };
    return (viewer) => {
      if (known.epoch !== memory.epoch) {
        const outcome = find(viewer);
        if (!outcome || outcome.isLazy) throw valueReplaced();
        known = { epoch: memory.epoch, open: outcome.open ?? (() => ({ named: [] })) };
      }
      return known.open(viewer);
    };
  }

  private register(row: Row, { open, ...shown }: Outcome): ShownRow {
    const { name, path, source } = row;
    return {
      ...shown,
      hasDataBreakpoint: (source.kind === 'stored' && this.parts.hasDataBreakpoint?.(source.value)) || undefined,
      name,
      evaluateName: path?.text,
      reference: open ? this.references.add(open, this.rowContext, row) : 0,
    };
  }
}
