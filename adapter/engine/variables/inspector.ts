import { listingCancelled, noSuchRow, valueReplaced } from '../../errors/display';
import { attempt, reported } from '../../errors/failure';
import { typeName } from '../../target/types/names';
import { type Page, pageOf } from '../../values/display/pages';
import type { Row } from '../../values/display/row';
import type { Format, View } from '../../values/display/view';
import { contextAt } from '../evaluation/context';
import { withImplicitFuncEval } from '../evaluation/interpret-or-run';
import { FuncEvalInvoker } from '../func-eval/invoker';
import type { RequestContext } from '../messages/requests';
import { failureOutcome, type Outcome, outcomeOf } from './outcome';
import type { StopRequest } from './parts';
import { type Look, type Opener, References, type Setting } from './references';
import type { ShownRow } from './shown-row';
import { viewOf } from './view';

/** Makes a row anew, from the variable or the expression that it comes from. */
type Again = (look: Look) => Row | undefined;

/** Turns rows into what the client is told of them, for one request. */
export class Inspector {
  readonly look: Look;
  private readonly references: References;
  private readonly request: RequestContext | undefined;

  constructor(
    { parts, stop, request }: StopRequest,
    private readonly setting: Setting,
  ) {
    const { scope, format, isPassive } = setting;
    const funcEval: Look['funcEval'] = () =>
      new FuncEvalInvoker(contextAt(parts, stop, scope, request), { copiesObjects: true });
    const isImplicit = parts.settings.expressionEvaluationOptions?.allowImplicitFuncEval && !isPassive;
    const invoker = isImplicit ? withImplicitFuncEval(scope.invoker, funcEval) : scope.invoker;
    this.look = { view: viewOf(scope.withInvoker(invoker), format), funcEval };
    this.references = References.of(stop);
    this.request = request;
  }

  list(reference: number, page: Page): ShownRow[] {
    const { open, listed } = this.references.container(reference);
    return pageOf(open(this.look), page).map((row, position) => {
      if (this.request?.isCancelled()) throw listingCancelled();
      listed.set(row.name, row);
      return this.show(row, (look) => {
        const rows = pageOf(open(look), page);
        return [rows[position], ...rows].find((each) => each?.name === row.name);
      });
    });
  }

  /** The row of this name: the one that the client has been given, or else one of those that it would be. */
  find(reference: number, name: string): Row {
    const { open, listed } = this.references.container(reference);
    const position = Number(/^\[(\d+)\]$/.exec(name)?.[1] ?? 0);
    const within = (page: Page): Row | undefined => pageOf(open(this.look), page).find((row) => row.name === name);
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
      return this.register(row, { ...failureOutcome(failure, this.look.view), type });
    }
  }

  /** Like `show`, but fails for a row that cannot be read. `own` applies to the row, and not to those under it. */
  read(row: Row, again: Again = () => row, own?: Format): ShownRow {
    const formatted = (view: View): View => ({ ...view, format: { ...view.format, ...own } });
    const outcome = outcomeOf(row, formatted(this.look.view));
    if (!outcome.open || outcome.isLazy) return this.register(row, outcome);
    const open = this.lasting(outcome.open, (look) => {
      const fresh = again(look);
      return fresh && outcomeOf(fresh, formatted(look.view));
    });
    return this.register(row, { ...outcome, open });
  }

  /** A call may have moved, changed or replaced the value and all above it, so after one it is found again. */
  private lasting(first: Opener, find: (look: Look) => Outcome | undefined): Opener {
    const { memory } = this.setting.scope.target;
    let known = { epoch: memory.epoch, open: first };
    return (look) => {
      if (known.epoch !== memory.epoch) {
        const outcome = find(look);
        if (!outcome || outcome.isLazy) throw valueReplaced();
        known = { epoch: memory.epoch, open: outcome.open ?? (() => ({ named: [] })) };
      }
      return known.open(look);
    };
  }

  private register({ name, path }: Row, { open, ...shown }: Outcome): ShownRow {
    return { ...shown, name, evaluateName: path?.text, reference: open ? this.references.add(open, this.setting) : 0 };
  }
}
