import { listingCancelled } from '../../errors/display';
import { asFailure } from '../../errors/failure';
import { typeName } from '../../target/types/names';
import { branchOf } from '../../values/display/children';
import { type Page, pageOf } from '../../values/display/pages';
import type { Branch, Row } from '../../values/display/row';
import { valueText } from '../../values/display/text';
import type { Format, View } from '../../values/display/view';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';
import { References, type Setting } from './references';
import type { ShownRow } from './shown-row';
import { viewOf } from './text';

/** Turns rows into what the client is told of them, for one request. */
export class Inspector {
  private readonly references: References;
  private readonly view: View;

  constructor(
    debuggee: Debuggee,
    private readonly setting: Setting,
    private readonly context?: CallContext,
  ) {
    this.references = References.of(debuggee.stop);
    this.view = viewOf(setting.scope, setting.format);
  }

  list(reference: number, page: Page): ShownRow[] {
    const { branch, listed } = this.references.container(reference);
    return pageOf(branch.open(this.view), page).map((row) => {
      if (this.context?.isCancelled()) throw listingCancelled();
      listed.set(row.name, row);
      return this.show(row);
    });
  }

  /** A row that cannot be read shows why, in place of its value. */
  show(row: Row): ShownRow {
    try {
      return this.read(row);
    } catch (error) {
      return { name: row.name, kind: 'data', reference: 0, text: `<${asFailure(error).message}>` };
    }
  }

  /** Like `show`, but fails for a row that cannot be read. */
  read({ name, source, path, format }: Row): ShownRow {
    const head = { name, evaluateName: path?.text };
    if (source.kind === 'group') return { ...head, kind: 'virtual', text: '', ...this.expansion(source) };
    if (source.kind !== 'stored') return { ...head, kind: 'virtual', text: '', reference: 0 };
    const { value } = source;
    const own: Format = { ...this.view.format, ...format };
    const text = valueText(value, { ...this.view, format: own });
    return { ...head, kind: 'data', text, type: typeName(value.actual.type), ...this.expansion(branchOf(value, path)) };
  }

  private expansion(branch: Branch | undefined): Pick<ShownRow, 'reference' | 'counts'> {
    return { reference: branch ? this.references.add(branch, this.setting) : 0, counts: branch?.counts };
  }
}
