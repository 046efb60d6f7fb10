import assert from 'node:assert/strict';
import type { Program } from './program';

const moves = { over: 'stepOver', in: 'stepIn', out: 'stepOut' } as const;

/** Takes steps written as `over>marker in>marker out>marker`, and checks where each ends. */
export async function walk(program: Program, route: string, afterEach?: () => Promise<void>): Promise<void> {
  const taken: string[] = [];
  for (const step of route.split(' ')) {
    const move = step.split('>')[0] as keyof typeof moves;
    const { reason } = await program[moves[move]]();
    taken.push(`${move}>${program.marker ?? `${program.topFrame.name}:${program.line}`}`);
    assert.equal(taken.join(' '), route.split(' ').slice(0, taken.length).join(' '));
    assert.equal(reason, 'step', program.stopped.description);
    await afterEach?.();
  }
}
