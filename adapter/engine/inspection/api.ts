import { attempt } from '../../errors/failure';
import { readExpression } from '../../expressions/reader';
import { parseExpression } from '../../expressions/syntax/expression';
import type { Address } from '../../target/memory';
import type { Page } from '../../values/display/pages';
import { Path } from '../../values/display/path';
import type { Row } from '../../values/display/row';
import type { Format } from '../../values/display/view';
import { Scope } from '../../values/scope';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';
import { Inspector } from './inspector';
import { References } from './references';
import { evaluatingInvoker } from './running';
import type { ShownRow } from './shown-row';
import { formatOf } from './text';

export interface Evaluation {
  expression: string;
  frameId?: number;
  /** Only the console and a watch may run code. */
  purpose: 'console' | 'watch' | 'hover' | 'clipboard';
  hex?: boolean;
}

export interface InspectionApi {
  isStopped(): boolean;
  /** The reference of a frame's `this`, arguments and locals. */
  locals(args: { frameId: number }): number;
  variables(args: Page & { reference: number; hex?: boolean }, context?: CallContext): ShownRow[];
  evaluate(args: Evaluation, context?: CallContext): ShownRow;
  /** As many of the bytes as can be read, from the first on. */
  readMemory(args: { address: number; count: number }): Uint8Array;
}

const pageSize = 4096;
const largestRead = 2 ** 24;

const localRows = (scope: Scope): Row[] =>
  scope.variables.map(({ name, value, isConstant }) => ({
    name,
    path: Path.ofVariable(name),
    source: { kind: 'stored', value, isReadOnly: isConstant },
  }));

export function inspectionApi(debuggee: Debuggee): InspectionApi {
  const configuredFormat = (): Format => {
    const { showRawValues, allowToString } = debuggee.settings.expressionEvaluationOptions ?? {};
    return { raw: showRawValues, withoutToString: allowToString === false };
  };

  return {
    isStopped: () => attempt(() => debuggee.stop) !== undefined,

    locals({ frameId }) {
      const scope = debuggee.stop.scope(frameId);
      const branch = { open: () => ({ named: localRows(scope) }) };
      return References.of(debuggee.stop).add(branch, { scope, format: configuredFormat() });
    },

    variables({ reference, hex, ...page }, context) {
      const { scope, format } = References.of(debuggee.stop).container(reference);
      const setting = { scope, format: { ...format, hex: hex ?? format.hex } };
      return new Inspector(debuggee, setting, context).list(reference, page);
    },

    evaluate({ expression: text, frameId, purpose, hex }, context) {
      const scope = debuggee.stop.scope(frameId);
      const expression = parseExpression(text);
      const mayRun = purpose === 'console' || purpose === 'watch';
      const invoker = mayRun ? evaluatingInvoker({ debuggee, scope, context }) : scope.invoker;
      const value = readExpression(expression, mayRun ? new Scope(scope.overlay, invoker, scope.position) : scope);
      const { raw, unquoted, ...inherited } = formatOf(expression.format);
      const { syntax } = expression;
      const row: Row = {
        name: text,
        path: new Path(syntax.text, ['name', 'this', 'member', 'index', 'call', 'parenthesized'].includes(syntax.kind)),
        source: { kind: 'stored', value },
        format: { ...(raw && { raw }), unquoted, whole: purpose === 'clipboard' },
      };
      return new Inspector(debuggee, { scope, format: { ...configuredFormat(), hex, ...inherited } }, context).read(
        row,
      );
    },

    readMemory({ address, count }) {
      const { overlay } = debuggee.stop.scope();
      const end = address + Math.min(count, largestRead);
      const parts: Buffer[] = [];
      for (let next = address; next < end;) {
        const size = Math.min(end - next, pageSize - (next % pageSize));
        const part = attempt(() => overlay.read(next as Address, size));
        if (!part) break;
        parts.push(part);
        next += size;
      }
      return new Uint8Array(Buffer.concat(parts));
    },
  };
}
