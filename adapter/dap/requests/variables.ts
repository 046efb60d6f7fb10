import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { ShownRow } from '../../engine/variables/shown-row';
import type { Watch } from '../../engine/variables/watch';
import { notAnAddress } from '../../errors/display';
import { braced } from '../../values/text/braces';
import { EncodedText } from '../../wire/framing';
import { Coordinates } from '../coordinates';
import type { Connection, Feature } from '../feature';

export interface ValueFormat extends Dap.ValueFormat {
  /** For a client that writes `name = value`: gives `{Count = 3}` for `Count = 3`. */
  braces?: boolean;
}

type Evaluation = Omit<Dap.EvaluateResponse['body'], 'result'> & { result: string | EncodedText };

export const textOf = ({ text, isString }: ShownRow, format: ValueFormat | undefined): string =>
  format?.braces && !isString ? braced(text) : text;

const addressText = (address: number): string => `0x${address.toString(16).padStart(16, '0')}`;

function hintOf({
  kind,
  isLazy,
  isStatic,
  isReadOnly,
  isString,
  hasDataBreakpoint,
}: ShownRow): Dap.VariablePresentationHint {
  const attributes = Object.entries({ static: isStatic, readOnly: isReadOnly, rawString: isString, hasDataBreakpoint })
    .filter(([, applies]) => applies)
    .map(([attribute]) => attribute);
  return { kind, attributes: attributes.length > 0 ? attributes : undefined, lazy: isLazy };
}

/** What a variable has in common with the answers to `evaluate`, `setVariable` and `setExpression`. */
export function valueDetails(row: ShownRow): Omit<Dap.Variable, 'name' | 'value' | 'evaluateName'> {
  return {
    type: row.type,
    variablesReference: row.reference,
    indexedVariables: row.counts?.items,
    namedVariables: row.counts?.named,
    memoryReference: row.address === undefined ? undefined : addressText(row.address),
    presentationHint: hintOf(row),
  };
}

/** A context that the protocol does not name gets no more than a hover does. */
function purposeOf(context = 'watch'): Watch['purpose'] {
  if (context === 'repl') return 'console';
  return context === 'watch' || context === 'clipboard' ? context : 'hover';
}

function placeOf({ source, line, column }: Dap.EvaluateArguments, coordinates: Coordinates): Watch['place'] {
  if (line === undefined || !(source?.path || source?.sourceReference)) return undefined;
  return { file: coordinates.file(source), line: coordinates.line(line), column: coordinates.column(column) ?? 1 };
}

/** Looking at values: scopes, variables, expressions and memory. */
export function variables(connection: Connection): Feature {
  const { engine } = connection;
  return {
    capabilities: {
      supportsEvaluateForHovers: true,
      supportsClipboardContext: true,
      supportsValueFormattingOptions: true,
      supportsReadMemoryRequest: true,
    },
    requests: {
      async scopes({ frameId }: Dap.ScopesArguments): Promise<Dap.ScopesResponse['body']> {
        const variablesReference = await engine.call('locals', {
          frameId,
          isPassive: connection.client.avoidsSideEffects,
        });
        if (variablesReference === undefined) return { scopes: [] };
        return { scopes: [{ name: 'Locals', presentationHint: 'locals', variablesReference, expensive: false }] };
      },

      async variables(args: Dap.VariablesArguments, { onCancel, progressId }): Promise<Dap.VariablesResponse['body']> {
        const { variablesReference: reference, filter, start, count, format } = args;
        const only = filter === 'indexed' ? 'items' : filter;
        const rows = await engine.call(
          'variables',
          { reference, only, start, count, hex: format?.hex, progressId },
          onCancel,
        );
        return {
          variables: rows.map((row) => ({
            name: row.name,
            value: textOf(row, format),
            evaluateName: row.evaluateName,
            ...valueDetails(row),
          })),
        };
      },

      async evaluate(args: Dap.EvaluateArguments, { onCancel, progressId }): Promise<Evaluation> {
        const { expression, frameId, format } = args;
        const purpose = purposeOf(args.context);
        const place = args.context === 'hover' ? placeOf(args, new Coordinates(connection.client)) : undefined;
        const mayBeInput =
          purpose === 'console' &&
          !connection.client.avoidsSideEffects &&
          connection.program.consoleInput &&
          !(await engine.call('isStopped'));
        if (mayBeInput && connection.program.consoleInput?.(expression)) return { result: '', variablesReference: 0 };
        const row = await engine.call(
          'evaluate',
          { expression, frameId, purpose, hex: format?.hex, place, progressId },
          onCancel,
        );
        const long = row.encodedText && new EncodedText(row.encodedText);
        // Secrets are looked for in plain text.
        const result = (connection.client.hidesSecrets ? long?.toJSON() : long) ?? textOf(row, format);
        return { result, ...valueDetails(row) };
      },

      async readMemory(args: Dap.ReadMemoryArguments): Promise<Dap.ReadMemoryResponse['body']> {
        const { memoryReference, offset = 0, count } = args;
        const address = Number(memoryReference) + offset;
        if (!Number.isSafeInteger(address) || address < 0) throw notAnAddress(memoryReference);
        const bytes = Buffer.from(await engine.call('readMemory', { address, count }));
        const unreadableBytes = count - bytes.length;
        return {
          address: addressText(address),
          data: bytes.toString('base64'),
          unreadableBytes: unreadableBytes > 0 ? unreadableBytes : undefined,
        };
      },
    },
  };
}
