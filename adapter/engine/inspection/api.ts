import { attempt } from '../../errors/failure';
import type { Address } from '../../target/memory';
import type { Page } from '../../values/display/pages';
import { Path } from '../../values/display/path';
import type { Row } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';
import { evaluate, type Evaluation } from './evaluation';
import { Inspector } from './inspector';
import { References } from './references';
import type { ShownRow } from './shown-row';
import { configuredFormat } from './view';

export interface InspectionApi {
  isStopped(): boolean;
  /** The reference of a frame's `this`, arguments and locals. A label among the frames has none. */
  locals(args: { frameId: number }): number | undefined;
  variables(args: Page & { reference: number; hex?: boolean }, context?: CallContext): ShownRow[];
  evaluate(args: Evaluation, context?: CallContext): ShownRow | Promise<ShownRow>;
  /** As many of the bytes as can be read, from the first on. */
  readMemory(args: { address: number; count: number }): Uint8Array;
}

const pageSize = 4096;
const largestRead = 2 ** 24;

const localRows = (scope: Scope): Row[] =>
  scope.variables
    .filter(({ isUnlisted }) => !isUnlisted)
    .map(({ name, label, value, isConstant, isCopy }) => ({
      name: label ?? name,
      path: Path.ofVariable(name),
      source: { kind: 'stored', value, isReadOnly: isConstant ?? isCopy },
    }));

export function inspectionApi(debuggee: Debuggee): InspectionApi {
  return {
    isStopped: () => attempt(() => debuggee.stop) !== undefined,

    locals({ frameId }) {
      if (!debuggee.stop.hasScope(frameId)) return undefined;
      const { module, definition } = debuggee.stop.scope(frameId).position.method;
      if (!debuggee.run.settings.justMyCode) debuggee.run.decompiler.open(module, definition);
      const scope = debuggee.stop.scope(frameId);
      return References.of(debuggee.stop).add(() => ({ named: localRows(scope) }), {
        scope,
        format: configuredFormat(debuggee.settings),
      });
    },

    variables({ reference, hex, ...page }, context) {
      const { scope, format, isPassive } = References.of(debuggee.stop).container(reference);
      // A client that sends its format with every request does not mean to undo the `h` of a watch.
      const setting = { scope, isPassive, format: hex ? { ...format, hex } : format };
      return new Inspector(debuggee, setting, context).list(reference, page);
    },

    evaluate: (evaluation, context) => evaluate(debuggee, evaluation, context),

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
