import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { maskAll, maskValue, namesSecret, tellsSecretChange } from '../wire/secrets';

/** Keeps credentials from a client that has asked for that, such as one whose reader is on another machine. */
export class SecretFilter {
  /** The references of values that are credentials, and so are all their parts. */
  private readonly secretParents = new Set<number>();
  /** Whether the program is stopped at a change of a credential, which `$old` and `$new` then hold. */
  private isChangeSecret = false;

  noteStop({ description = '' }: Partial<Dap.StoppedEvent['body']>): void {
    this.isChangeSecret = tellsSecretChange(description);
  }

  inAny<T>(data: T): T {
    return maskAll(data);
  }

  inAnswer(command: string, args: unknown, body: unknown): unknown {
    if (command === 'variables') {
      const { variables } = body as Dap.VariablesResponse['body'];
      return maskAll({ variables: this.inRows((args as Dap.VariablesArguments).variablesReference, variables) });
    }
    if (command !== 'evaluate') return maskAll(body);
    const { result, ...rest } = body as Dap.EvaluateResponse['body'];
    const row = { ...rest, name: (args as Dap.EvaluateArguments).expression, value: result };
    return maskAll({ ...rest, result: this.inRow(row, false).value });
  }

  private inRows(parent: number, rows: Dap.Variable[]): Dap.Variable[] {
    const isInSecret = this.secretParents.has(parent);
    // A header is often a pair, whose value is named by its key.
    const key = rows.find(({ name }) => /^_?(key|name)$/i.test(name));
    const isSecretPair = key !== undefined && namesSecret(key.value);
    return rows.map((row) =>
      row === key ? row : this.inRow(row, isInSecret || (isSecretPair && /^_?values?$/i.test(row.name))),
    );
  }

  private inRow(row: Dap.Variable, isKnownSecret: boolean): Dap.Variable {
    const isChanged = this.isChangeSecret && /^\s*\$(old|new)\s*$/.test(row.name);
    if (!isKnownSecret && !isChanged && !namesSecret(row.name, row.value)) return row;
    if (row.variablesReference > 0) this.secretParents.add(row.variablesReference);
    return { ...row, value: maskValue(row.value, row.type) };
  }
}
