import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import type { Program } from '../../support';

/** Each row as `name = text`. */
export const lines = (rows: Dap.Variable[]): string[] => rows.map(({ name, value }) => `${name} = ${value}`);

/** The rows that a user sees by opening everything that runs no code, down to some depth. */
export async function everyRow(
  program: Program,
  rows: Dap.Variable[],
  depth: number,
  opens: (row: Dap.Variable) => boolean = () => true,
): Promise<Dap.Variable[]> {
  const all = [...rows];
  for (const row of depth > 0 ? rows : []) {
    if (row.presentationHint?.lazy || !opens(row)) continue;
    all.push(...(await everyRow(program, await program.expand(row), depth - 1, opens)));
  }
  return all;
}

/** Checks that each row that shows a value has an `evaluateName`, which gives that value in a hover. */
export async function assertEvaluateBack(program: Program, rows: Dap.Variable[], frameIndex = 0): Promise<void> {
  const shown = rows.filter(
    ({ name, value, presentationHint }) =>
      name !== 'Static members' && !value.startsWith('<') && !presentationHint?.lazy,
  );
  const differences: string[] = [];
  for (const { name, value, evaluateName = '' } of shown) {
    const text = await program
      .evaluate(evaluateName, { frameIndex, context: 'hover' })
      .then(({ result }) => result, String);
    if (text !== value) differences.push(`${name} = ${value}, but "${evaluateName}" gives ${text}`);
  }
  assert.ok(shown.length > 0);
  assert.deepEqual(differences, []);
}

/** The row that takes the place of a lazy one when it is expanded. */
export async function awaken(program: Program, lazy: Dap.Variable): Promise<Dap.Variable> {
  assert.ok(lazy.presentationHint?.lazy, `${lazy.name} is not lazy.`);
  const [row] = await program.expand(lazy);
  return row;
}
