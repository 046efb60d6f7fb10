import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import { valueFormat } from '../session/formats';
import { request } from '../session/sessions';
import type { Row } from './session-view';

/** The adapter divides a long collection into ranges for a client that does not page. */
export async function rowsUnder(session: vscode.DebugSession, variablesReference: number): Promise<Row[]> {
  const { variables } = await request(session, 'variables', { variablesReference, format: valueFormat });
  return variables.map((variable) => variableRow(session, variable));
}

export function variableRow(session: vscode.DebugSession, variable: Dap.Variable): Row & { variable: Dap.Variable } {
  const { name, value, type, variablesReference } = variable;
  return {
    variable,
    contextValue: variablesReference && type ? 'object' : undefined,
    label: name,
    description: value && `= ${value}`,
    tooltip: `${type ? `${type} ` : ''}${name} = ${value}`,
    collapsibleState: variablesReference ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    children: () => rowsUnder(session, variablesReference),
  };
}

export async function localRows(session: vscode.DebugSession, frameId: number): Promise<Row[]> {
  const [locals] = (await request(session, 'scopes', { frameId })).scopes;
  const rows = locals ? await rowsUnder(session, locals.variablesReference) : [];
  return rows.length > 0 ? rows : [{ label: '', description: 'no variables' }];
}
