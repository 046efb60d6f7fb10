import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { debug, debugOnce, type Program } from '../../support';

const pointerOf = (frame: Dap.StackFrame): string => frame.instructionPointerReference ?? assert.fail('No pointer.');

async function listing(
  program: Program,
  options: Partial<Dap.DisassembleArguments> = {},
): Promise<Dap.DisassembledInstruction[]> {
  const memoryReference = pointerOf(program.topFrame);
  const body = await program.client.request('disassemble', { memoryReference, instructionCount: 40, ...options });
  return body?.instructions ?? [];
}

/** Gives the instruction before the one that the step ends at. */
async function stepByInstruction(program: Program, command: 'next' | 'stepIn'): Promise<string> {
  await program.client.request(command, { threadId: program.threadId, granularity: 'instruction' });
  await program.nextStop();
  return (await listing(program, { instructionOffset: -1, instructionCount: 1 }))[0].instruction;
}

describe('disassemble', () => {
  const program = debugOnce('decompiling/Listing', { breakAt: 'add' });

  it('gives the IL of the method, with names for its operands', async () => {
    const rows = await listing(program(), { instructionCount: 10 });
    assert.deepEqual(
      rows.map(({ instruction }) => instruction),
      [
        'nop',
        'ldarg.0 // this',
        'ldfld Basket::names',
        'ldarg.1 // name',
        'callvirt System.Collections.Generic.List<string>::Add(string)',
        'nop',
        'ldarg.2 // price',
        'ldc.i4.2',
        'bgt.s IL_0015',
        'ldarg.2 // price',
      ],
    );
    assert.equal(rows[0].address, pointerOf(program().topFrame));
    assert.equal(rows[0].symbol, 'Basket.Add(string name, int price)');
    assert.equal(rows[8].instructionBytes, '30 03');
  });

  it('gives each instruction its source line', async () => {
    const { path, line } = program().fixture.marker('add');
    const rows = await listing(program());
    const store = rows.find(({ instruction }) => instruction === 'stloc.0 // taxed');
    assert.deepEqual([rows[0].line, rows[4].line, store?.line], [line, line + 1, line + 2]);
    assert.equal(store?.location?.path, path);
  });

  it('fills a range that goes beyond the method with invalid rows, at rising addresses', async () => {
    const rows = await listing(program(), { instructionOffset: -50, instructionCount: 100 });
    assert.equal(rows.length, 100);
    assert.equal(rows[50].address, pointerOf(program().topFrame));
    const valid = rows.filter(({ presentationHint }) => presentationHint !== 'invalid');
    assert.deepEqual([valid[0], valid.at(-1)?.instruction], [rows[50], 'ret']);
    assert.ok(rows.slice(1).every(({ address }, index) => BigInt(address) > BigInt(rows[index].address)));
  });

  it('adds the offset in bytes before that in instructions', async () => {
    const [row] = await listing(program(), { offset: 7, instructionOffset: -1 });
    assert.equal(row.instruction, 'ldfld Basket::names');
  });

  it("reaches a caller's code", async () => {
    const rows = await listing(program(), { memoryReference: pointerOf(await program().frame(1)) });
    assert.ok(rows.some(({ instruction }) => instruction === 'ldstr "jam"'));
  });

  for (const memoryReference of ['0x1000', 'main', ''])
    it(`refuses the address "${memoryReference}"`, () =>
      assert.rejects(listing(program(), { memoryReference }), /No loaded method has that address/));
});

describe('a step by instruction', () => {
  it('stops after each call within a statement', async () => {
    const program = await debug('decompiling/Listing', { breakAt: 'sum' });
    const calls: string[] = [];
    while (program.marker === 'sum') calls.push(await stepByInstruction(program, 'next'));
    assert.deepEqual(
      calls.filter((text) => text.startsWith('call')),
      ['callvirt Basket::Add(string, int)', 'call Basket::Twice(int)', 'call Basket::Twice(int)'],
    );
    assert.equal(program.marker, 'print');
  });

  it('enters a call, and comes back to the middle of the statement', async () => {
    const program = await debug('decompiling/Listing', { breakAt: 'sum' });
    while (program.marker === 'sum') await stepByInstruction(program, 'stepIn');
    assert.equal(program.marker, 'add');
    while (program.topFrame.name.startsWith('Basket.Add')) await stepByInstruction(program, 'next');
    assert.equal(program.marker, 'sum');
  });
});

describe('an instruction breakpoint', () => {
  it('binds at the start of its statement, and heeds its condition', async () => {
    const program = await debug('decompiling/Listing', { breakAt: 'add' });
    const rows = await listing(program);
    const { breakpoints } = await program.client.request('setInstructionBreakpoints', {
      breakpoints: [{ instructionReference: rows[0].address, offset: 7, condition: 'price == 2' }],
    });
    assert.equal(breakpoints[0].instructionReference, rows[1].address);
    await program.setBreakpoints([]);
    assert.equal((await program.continue()).reason, 'instruction breakpoint');
    assert.equal(pointerOf(program.topFrame), rows[1].address);
    assert.equal(await program.valueOf('price'), '2');
  });
});
