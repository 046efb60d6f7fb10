import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { linesOf } from '../../adapter/client/source-files';
import type { Program } from './program';

/** The text of the line that the frame marks. */
export async function markedLine(program: Program, { source, line } = program.topFrame): Promise<string | undefined> {
  return (await linesOf(program.client, source))[line - 1]?.trim();
}

export async function lineWith(program: Program, source: Dap.Source | undefined, text: string): Promise<number> {
  const index = (await linesOf(program.client, source)).findIndex((line) => line.includes(text));
  assert.notEqual(index, -1, `${source?.name} has no line with ${text}`);
  return index + 1;
}

/** Takes a step for each line, and checks that it ends there. */
export async function stepThrough(program: Program, move: 'stepIn' | 'stepOver', lines: string[]): Promise<void> {
  for (const line of lines) {
    await program[move]();
    assert.equal(await markedLine(program), line);
  }
}
