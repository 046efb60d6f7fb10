import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { ShownRow } from '../../engine/variables/shown-row';
import type { Connection, Feature } from '../feature';
import { textOf, valueDetails, type ValueFormat } from './variables';

const newValue = (row: ShownRow, format?: ValueFormat): Dap.SetExpressionResponse['body'] => ({
  value: textOf(row, format),
  ...valueDetails(row),
});

/** Changing values. */
export function assignment({ engine }: Connection): Feature {
  return {
    capabilities: { supportsSetVariable: true, supportsSetExpression: true },
    requests: {
      async setVariable(args: Dap.SetVariableArguments, { onCancel }): Promise<Dap.SetVariableResponse['body']> {
        const { variablesReference: reference, name, value, format } = args;
        const body = newValue(
          await engine.call('setVariable', { reference, name, value, hex: format?.hex }, onCancel),
          format,
        );
        // The protocol gives this response no hint.
        delete body.presentationHint;
        return body;
      },

      async setExpression(args: Dap.SetExpressionArguments, { onCancel }): Promise<Dap.SetExpressionResponse['body']> {
        const { expression, frameId, value, format } = args;
        return newValue(
          await engine.call('setExpression', { expression, frameId, value, hex: format?.hex }, onCancel),
          format,
        );
      },
    },
  };
}
