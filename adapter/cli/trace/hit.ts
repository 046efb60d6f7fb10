import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from '../../client/dap-client';
import { type Outline, outlineLocals, outlineValues } from '../../client/outline';
import { type Events, fullNames } from '../../client/protocol';
import { hasLine, linesOf, sourceLines } from '../../client/source-files';
import type { Place } from './places';

export interface Frame {
  name: string;
  place?: Place;
  /** A heading among the frames, such as the one above awaiting callers. */
  isLabel: boolean;
}

/** All that is printed about one stop. */
export interface Hit {
  threadId: number;
  frame?: Frame;
  sourceLine?: string;
  values: Outline[];
  stack?: Frame[];
  /** Present if the stop is for an exception that the program's own code did not catch, or for a failed assertion. */
  crash?: { exception: string | undefined; isUnhandled: boolean };
}

export interface Wanted {
  print?: string[];
  stack?: boolean;
}

const deepestStack = 200;

export async function readHit(client: DapClient, threadId: number, { print, stack }: Wanted): Promise<Hit> {
  const frames = await readFrames(client, threadId, stack ? deepestStack + 1 : 1);
  const values = frames[0] ? await outlineValues(client, frames[0].id, print, 'watch') : [];
  return { ...(await locate(client, threadId, frames[0])), values, stack: stack ? toStack(frames) : undefined };
}

/** A crash is shown at the innermost frame whose file is at hand, or else that has source, always with its locals and the stack. */
export async function readCrash(client: DapClient, threadId: number, stop: Events['stopped']): Promise<Hit> {
  const frames = await readFrames(client, threadId, deepestStack + 1);
  const isAtHand = ({ source, line }: Dap.StackFrame): boolean => line - 1 in sourceLines(source?.path ?? '');
  const shown = frames.find(isAtHand) ?? frames.find(hasLine) ?? frames[0];
  const values = shown ? await outlineLocals(client, shown.id) : [];
  const crash = await client.request('exceptionInfo', { threadId }).then(
    ({ exceptionId, description, details, breakMode }) => ({
      exception: [details?.fullTypeName ?? exceptionId, details?.message ?? description].filter(Boolean).join(': '),
      isUnhandled: breakMode !== 'always',
    }),
    () => ({ exception: stop.text, isUnhandled: true }),
  );
  return { ...(await locate(client, threadId, shown)), values, stack: toStack(frames), crash };
}

async function readFrames(client: DapClient, threadId: number, levels: number): Promise<Dap.StackFrame[]> {
  return (await client.request('stackTrace', { threadId, levels, format: fullNames })).stackFrames;
}

async function locate(
  client: DapClient,
  threadId: number,
  frame: Dap.StackFrame | undefined,
): Promise<Pick<Hit, 'threadId' | 'frame' | 'sourceLine'>> {
  if (!frame) return { threadId };
  const lines = hasLine(frame) ? await linesOf(client, frame.source) : [];
  return { threadId, frame: toFrame(frame), sourceLine: lines[frame.line - 1]?.trim() };
}

function toFrame({ name, source, line, presentationHint }: Dap.StackFrame): Frame {
  const path = source?.path ?? source?.name;
  return { name, place: path && line > 0 ? { path, line } : undefined, isLabel: presentationHint === 'label' };
}

function toStack(frames: Dap.StackFrame[]): Frame[] {
  const stack = frames.slice(0, deepestStack).map(toFrame);
  return frames.length > deepestStack ? [...stack, { name: '[More frames]', isLabel: true }] : stack;
}
