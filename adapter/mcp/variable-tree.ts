import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../client/dap-client';
import { isOpenable } from '../client/outline';
import { cut, firstWithin, pageLength, sizeOf } from './answer';

export interface VariableRow {
  name: string;
  value: string;
  type?: string;
  /** Of a value that has children which are not all shown. */
  path?: string;
  children?: VariableRow[];
}

interface VariablePage {
  variables: VariableRow[];
  total: number;
}

type Parent = Pick<Dap.Variable, 'variablesReference' | 'indexedVariables'>;

const longestValue = 500;
const innerPage = 20;

/** Such an object has dozens of members that are seldom wanted. Its `path` still opens it. */
const isReflection = ({ type = '' }: Dap.Variable): boolean =>
  /\bSystem\.(Runtime)?Type\b|\bSystem\.Reflection\./.test(type.replace(/<.*>/, ''));

const rowOf = (variable: Dap.Variable): VariableRow => ({
  name: cut(variable.name, longestValue),
  value: cut(variable.value, longestValue),
  type: variable.type ? cut(variable.type, 200) : undefined,
  path: isOpenable(variable) ? variable.evaluateName : undefined,
});

/** The items of a collection, or the members of anything else. */
async function childrenOf(
  client: DapClient,
  parent: Parent,
  start: number,
  count: number,
  signal: AbortSignal,
): Promise<{ page: Dap.Variable[]; total: number }> {
  const { variablesReference, indexedVariables: items } = parent;
  if (items && start >= items) return { page: [], total: items };
  const range = items ? { filter: 'indexed' as const, start, count: Math.min(count, items - start) } : {};
  const { variables } = await client.request('variables', { variablesReference, ...range }, signal);
  return items
    ? { page: variables, total: items }
    : { page: variables.slice(start, start + count), total: variables.length };
}

/** One page of children. Those below them are read breadth-first, for as long as the answer has room. */
export async function readVariables(
  client: DapClient,
  parent: Parent,
  { start, count, depth }: { start: number; count: number; depth: number },
  signal: AbortSignal,
): Promise<VariablePage> {
  const { page, total } = await childrenOf(client, parent, start, count, signal);
  const variables = firstWithin(page.map(rowOf));
  const queue = page.flatMap((variable, index) =>
    variables[index] ? [{ variable, row: variables[index], level: 1 }] : [],
  );
  let room = pageLength - sizeOf(variables);
  for (const { variable, row, level } of queue) {
    if (level === depth) break;
    if (!isOpenable(variable) || isReflection(variable)) continue;
    const inner = await childrenOf(client, variable, 0, innerPage, signal);
    const children = inner.page.map((child) => ({ variable: child, row: rowOf(child), level: level + 1 }));
    room -= sizeOf(children.map((child) => child.row));
    if (room < 0) break;
    row.children = children.map((child) => child.row);
    if (inner.total === children.length) row.path = undefined;
    queue.push(...children);
  }
  return { variables, total };
}
