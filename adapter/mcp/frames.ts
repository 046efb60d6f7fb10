import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import path from 'node:path';
import type { DapClient } from '../client/dap-client';
import { fullNames, type TaskFrame } from '../client/protocol';
import { hasLine, linesOf } from '../client/source-files';
import { noFrames } from '../errors/mcp';
import { maskSecrets } from '../wire/secrets';
import { cut } from './answer';

/** A frame, or a heading such as the one above awaiting callers. */
export type FrameRow = { frameId?: number; function: string; at?: string; waitsFor?: string } | { label: string };

const searchedFrames = 200;
const longestName = 200;
const linesAround = 3;
const asyncLabel = '[Async Call Stack]';

/** Relative to the MCP server's folder where the file is under it, which is how an agent names files too. */
export function shortPath(file: string): string {
  const relative = path.relative('', file);
  return relative.startsWith('..') ? file : relative;
}

/** Where the name is long, its parameters' types lose their namespaces before any parameter is cut off. */
export function shortName(name: string): string {
  const brief = name.replace(/\(.*/, (parameters) => parameters.replace(/\b(\w+\.)+(?=\w)/g, ''));
  return cut(name.length > longestName ? brief : name, longestName);
}

export function frameRow({ id, name, source, line, presentationHint, waitsFor }: TaskFrame): FrameRow {
  if (presentationHint === 'label') return { label: name };
  return {
    frameId: id,
    function: shortName(name),
    at: source?.path && line > 0 ? `${shortPath(source.path)}:${line}` : undefined,
    waitsFor,
  };
}

export async function readStack(client: DapClient, threadId: number): Promise<Dap.StackFrame[]> {
  return (await client.request('stackTrace', { threadId, levels: searchedFrames, format: fullNames })).stackFrames;
}

/** Where the agent most likely wants to look: the innermost frame that has source, if any has. */
export const focusOf = (stack: Dap.StackFrame[]): Dap.StackFrame | undefined =>
  stack.find(hasLine) ?? stack.find(({ presentationHint }) => presentationHint !== 'label');

export async function defaultFrameId(client: DapClient, threadId: number): Promise<number> {
  const frame = focusOf(await readStack(client, threadId));
  if (!frame) throw noFrames(threadId);
  return frame.id;
}

/** The first few running frames, down to one with source, and the first few awaiting callers however deep they lie. */
export function topOf(stack: Dap.StackFrame[], count: number): FrameRow[] {
  const focus = stack.findIndex(hasLine);
  const awaiting = stack.findIndex(({ name }) => name === asyncLabel);
  const isShown = (index: number): boolean =>
    index < count || index === focus || (awaiting >= 0 && index >= awaiting && index <= awaiting + count);
  return stack.flatMap((frame, index): FrameRow[] => {
    if (isShown(index)) return [frameRow(frame)];
    return isShown(index - 1) ? [{ label: `[More frames: debug_stacktrace with start ${index}]` }] : [];
  });
}

/** The frame's line, marked with `>`, among its neighbours. */
export async function sourceAround(
  client: DapClient,
  { source, line }: Dap.StackFrame,
  hidesSecrets: boolean,
): Promise<string[] | undefined> {
  const plain = line === 0 ? [] : await linesOf(client, source);
  // A private key is known by a line that may not be among those shown.
  const lines = hidesSecrets && plain.length > 0 ? maskSecrets(plain.join('\n')).split('\n') : plain;
  if (lines.length < line || line === 0) return undefined;
  const first = Math.max(1, line - linesAround);
  const shown = lines.slice(first - 1, line + linesAround);
  const indent = Math.min(...shown.map((text) => text.search(/\S/)).filter((column) => column >= 0));
  return shown.map((text, index) =>
    cut(`${first + index === line ? '>' : ' '}${first + index} ${text.slice(indent)}`.trimEnd(), 160),
  );
}
