import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { Program } from '../../support';

export const asyncLabel = '[Async Call Stack]';

/** Each frame by its marker, or by its name where it has no source. */
export const outline = (program: Program, frames: Dap.StackFrame[]): string[] =>
  frames.map((frame) => program.markerOf(frame) ?? frame.name);

export function belowLabel(frames: Dap.StackFrame[]): Dap.StackFrame[] {
  const index = frames.findIndex(({ name, presentationHint }) => name === asyncLabel && presentationHint === 'label');
  return index < 0 ? [] : frames.slice(index + 1);
}

export async function localsOf(program: Program, { id }: Dap.StackFrame): Promise<Record<string, string>> {
  const { scopes } = await program.client.request('scopes', { frameId: id });
  return Object.fromEntries((await program.expand(scopes[0])).map(({ name, value }) => [name, value]));
}
