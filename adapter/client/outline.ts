// A terminal or an agent cannot expand a value, so one with no useful summary is expanded for it, within a budget.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { Refusal } from '../errors/client';
import type { DapClient } from './dap-client';

export interface Outline {
  name: string;
  /** The whole text of a value that has no children here, and a heading for those of one that has. */
  value: string;
  children: Outline[];
  /** Whether the value has more children than the budget allowed. */
  isCut: boolean;
}

export const ellipsis = '…';

const budget = { depth: 3, childrenOfOne: 12, childrenInAll: 60 };
const groupNames = new Set(['Raw View', 'Static members', 'Non-Public members', 'Results View']);

const summary = /^(?<heading>[^{"]*)\{ (?<members>.*) \}$/;
const count = /^Count = (\d+)$/;
const hiddenPart = /\{(?!Count = 0\})\S|Count = [1-9]|…/;
const stringLiteral = /"(?:[^"\\]|\\.)*"/g;

export async function outlineLocals(client: DapClient, frameId: number): Promise<Outline[]> {
  const [locals] = (await client.request('scopes', { frameId })).scopes;
  if (!locals) return [];
  const { variables } = await client.request('variables', { variablesReference: locals.variablesReference });
  return Promise.all(variables.map((variable) => outline(client, variable)));
}

/** The expressions, or without any, the locals. */
export async function outlineValues(
  client: DapClient,
  frameId: number,
  expressions: string[] | undefined,
  context: 'hover' | 'watch',
): Promise<Outline[]> {
  if (!expressions) return outlineLocals(client, frameId);
  const values: Outline[] = [];
  // Each is read whole before the next is evaluated, which may run code that changes it.
  for (const expression of expressions) values.push(await outlineExpression(client, { expression, frameId, context }));
  return values;
}

/** An expression may be out of scope at one place and not at the next, so its error is shown as its value. */
async function outlineExpression(client: DapClient, args: Dap.EvaluateArguments): Promise<Outline> {
  const name = args.expression;
  try {
    const { result, ...rest } = await client.request('evaluate', args);
    return await outline(client, { ...rest, name, value: result });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return leaf({ name, value: `<error: ${error.message}>`, variablesReference: 0 });
  }
}

/** Reads breadth-first, so that one large member cannot use up the budget of those after it. */
export async function outline(client: DapClient, root: Dap.Variable): Promise<Outline> {
  const top = leaf(root);
  const queue = [{ variable: root, node: top, depth: 0 }];
  let remaining = budget.childrenInAll;
  for (const { variable, node, depth } of queue) {
    if (depth === budget.depth || remaining === 0) break;
    if (!isWorthOpening(variable)) continue;
    const limit = Math.min(budget.childrenOfOne, remaining);
    const children = await firstChildren(client, variable, limit + 1);
    if (children.length > 0) node.value = headingOf(variable.value);
    node.isCut = children.length > limit;
    for (const child of children.slice(0, limit)) {
      const childNode = leaf(child);
      node.children.push(childNode);
      queue.push({ variable: child, node: childNode, depth: depth + 1 });
      remaining--;
    }
  }
  return top;
}

function listOf({ children, isCut }: Outline, rest: string): string {
  const parts = children.map((child, index) => (child.name === `[${index}]` ? onOneLine(child) : withName(child)));
  return `{ ${[...parts, ...(isCut ? [rest] : [])].join(', ')} }`;
}

export const onOneLine = (value: Outline): string =>
  value.children.length === 0 ? value.value : `${value.value} ${listOf(value, ellipsis)}`.trimStart();

/** `name = Count = 3` would read as two assignments, so a collection goes by its items, or has its count in braces. */
export function withName(value: Outline): string {
  const total = count.exec(value.value)?.[1];
  if (total === undefined) return `${value.name} = ${onOneLine(value)}`;
  return `${value.name} = ${value.children.length > 0 ? listOf(value, `${ellipsis} ${total} in all`) : `{${value.value}}`}`;
}

function leaf({ name, value }: Dap.Variable): Outline {
  return { name, value, children: [], isCut: false };
}

/** A string or the like, whole or cut. A `DebuggerDisplay` that only starts with a string is not. */
export const isText = (value: string): boolean => /^"( \(\d+ characters\))?$/.test(value.replace(stringLiteral, '"'));

/** Whether it has children of its own. Opening a lazy value would run code in the program. */
export function isOpenable({ name, value, variablesReference, presentationHint }: Dap.Variable): boolean {
  return variablesReference !== 0 && !presentationHint?.lazy && !isText(value) && !groupNames.has(name);
}

function isWorthOpening(variable: Dap.Variable): boolean {
  const { value, type, indexedVariables } = variable;
  if (!isOpenable(variable)) return false;
  if (indexedVariables || count.test(value)) return true;
  const members = summary.exec(value)?.groups?.members;
  if (members !== undefined) return hiddenPart.test(members.replace(stringLiteral, ''));
  // Braces hold either the name of the type, which says nothing, or what `ToString` gave, which says enough.
  return value.startsWith('{') && type?.includes(value.slice(1, -1)) === true;
}

/** What is left of a value's text once its children are listed: `Order` of `{Order}` and of `Order { Id = 7 }`. */
function headingOf(value: string): string {
  return summary.exec(value)?.groups?.heading?.trimEnd() ?? value.replace(/^\{(.*)\}$/, '$1');
}

async function firstChildren(client: DapClient, variable: Dap.Variable, count: number): Promise<Dap.Variable[]> {
  const { variablesReference, indexedVariables } = variable;
  const page = indexedVariables
    ? { filter: 'indexed' as const, start: 0, count: Math.min(count, indexedVariables) }
    : {};
  try {
    const { variables } = await client.request('variables', { variablesReference, ...page });
    return variables.filter(({ name, presentationHint }) => !groupNames.has(name) && !presentationHint?.lazy);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
