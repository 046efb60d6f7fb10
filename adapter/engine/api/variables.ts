import { attempt } from '../../errors/failure';
import type { Address } from '../../target/memory';
import type { Page } from '../../values/display/pages';
import { Path } from '../../values/display/path';
import type { Row } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Inspected } from '../debuggee/inspection';
import type { EngineRequest } from '../messages/requests';
import { Inspector } from '../variables/inspector';
import type { StopRequest } from '../variables/parts';
import { References } from '../variables/references';
import { type NewValue, setExpression, setVariable } from '../variables/set-value';
import type { ShownRow } from '../variables/shown-row';
import { configuredFormat } from '../variables/view';
import { showWatch, type Watch } from '../variables/watch';

interface VariablesApi {
  isStopped(): boolean;
  /** The reference of a frame's `this`, arguments and locals. A label among the frames has none. */
  locals(args: { frameId: number; isPassive?: boolean }): number | undefined;
  variables(
    args: Page & { reference: number; hex?: boolean; progressId?: string },
    request?: EngineRequest,
  ): ShownRow[];
  evaluate(args: Watch, request?: EngineRequest): ShownRow | Promise<ShownRow>;
  setVariable(args: NewValue & { reference: number; name: string }, request?: EngineRequest): ShownRow;
  setExpression(args: NewValue & { expression: string; frameId?: number }, request?: EngineRequest): ShownRow;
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

export function variablesApi(state: Inspected): VariablesApi {
  const at = (request?: EngineRequest): StopRequest => ({ parts: state.debuggee, stop: state.stop, request });
  return {
    isStopped: () => attempt(() => state.stop) !== undefined,

    locals({ frameId, isPassive }) {
      if (!state.stop.hasScope(frameId)) return undefined;
      const { module, definition } = state.stop.scope(frameId).position.method;
      if (!state.debuggee.settings.justMyCode) state.debuggee.decompiler.open(module, definition);
      const scope = state.stop.scope(frameId);
      return References.of(state.stop).add(() => ({ named: localRows(scope) }), {
        scope,
        isPassive,
        format: configuredFormat(state.debuggee.settings),
      });
    },

    variables({ reference, hex, progressId, ...page }, request) {
      const { scope, format, isPassive } = References.of(state.stop).container(reference);
      // A client that sends its format with every request does not mean to undo the `h` of a watch.
      const rowContext = { scope, isPassive, format: hex ? { ...format, hex } : format };
      return new Inspector(at(request && { ...request, progressId }), rowContext).list(reference, page);
    },

    evaluate: (watch, request) => showWatch(at(request), watch),
    setVariable: (args, request) => setVariable(at(request), args),
    setExpression: (args, request) => setExpression(at(request), args),

    readMemory({ address, count }) {
      const { overlay } = state.stop.scope();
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
