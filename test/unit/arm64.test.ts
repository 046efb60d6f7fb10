// The words are as GNU as assembles the text beside them.
import assert from 'node:assert/strict';
import { arm64 } from '../../adapter/platform/arm64';
import { aapcs } from '../../adapter/platform/arm64/aapcs';
import { integer, type Register, vector } from '../../adapter/platform/processor';
import { RuntimeProfile } from '../../adapter/runtime/profile';

const words: Record<string, number> = {
  'add x8, fp, #328': 0x910523a8,
  'sub x8, fp, #144': 0xd10243a8,
  'mov x17, #8120': 0xd283f711,
  'mov x17, #-8192': 0x9283fff1,
  'add x8, fp, x17': 0x8b1103a8,
  'add x8, x8, #8': 0x91002108,
  'ldr x8, [fp, #576]': 0xf94123a8,
  'ldr x8, [sp, #16]': 0xf9400be8,
  'ldp x7, x8, [fp, #16]': 0xa94123a7,
  'ldr w27, [fp, #24]': 0xb9401bbb,
  'str s1, [fp, #220]': 0xbd00dfa1,
  'str d3, [fp, #184]': 0xfd005fa3,
  'str q0, [fp, #112]': 0x3d801fa0,
  'stur x1, [fp, #-88]': 0xf81a83a1,
  'strb w0, [fp, #26]': 0x39006ba0,
  'str x0, [x1, #8]': 0xf9000420,
  'str xzr, [x9], #8': 0xf800853f,
  'stp fp, lr, [sp, #-32]!': 0xa9be7bfd,
  'stp q16, q16, [x9]': 0xad004130,
  'dc zva, x9': 0xd50b7429,
  'mov x19, x0': 0xaa0003f3,
  'mov v0.s[1], v1.s[0]': 0x6e0c0420,
  'umov w2, v0.s[1]': 0x0e0c3c02,
  'fmov x1, d0': 0x9e660001,
  'b.lo .': 0x54000003,
  'b .': 0x14000000,
  'bl .': 0x94000000,
  'blr x1': 0xd63f0020,
};

const assemble = (text: string): Buffer =>
  Buffer.from(Uint32Array.from(text.split('; '), (line) => words[line] ?? assert.fail(line)).buffer);

const nameOf = ({ bank, index }: Register): string => `${bank === 'integer' ? 'x' : 'v'}${index}`;

describe("arm64's machine code", () => {
  it("tells the buffer that is passed for a call's result, or none where that is not certain", () => {
    const inFrame = (distance: number) => ({ distance, isIndirect: false });
    for (const [text, buffer] of Object.entries({
      'add x8, fp, #328; mov x19, x0': inFrame(328),
      'sub x8, fp, #144': inFrame(-144),
      'mov x17, #8120; add x8, fp, x17': inFrame(8120),
      'mov x17, #-8192; add x8, fp, x17': inFrame(-8192),
      'ldr x8, [fp, #576]': { distance: 576, isIndirect: true },
      'mov x19, x0; add x8, fp, x17': undefined,
      'ldr x8, [fp, #576]; add x8, x8, #8': undefined,
      'add x8, fp, #328; ldp x7, x8, [fp, #16]': undefined,
      'add x8, fp, #328; ldr x8, [sp, #16]': undefined,
      'add x8, fp, #328; bl .': undefined,
      'add x8, fp, #328; b .': undefined,
    })) {
      const call = arm64.decode(assemble(`${text}; blr x1`))?.at(-1);
      assert.deepEqual([call?.isCall, call?.resultBuffer], [true, buffer], text);
    }
  });

  it('tells the stores to the frame', () => {
    for (const [text, expected] of Object.entries({
      'str s1, [fp, #220]': 'v1 4 220',
      'str d3, [fp, #184]': 'v3 8 184',
      'str q0, [fp, #112]': 'v0 16 112',
      'stur x1, [fp, #-88]': 'x1 8 -88',
      'strb w0, [fp, #26]': 'x0 1 26',
      'str x0, [x1, #8]': undefined,
      'ldr w27, [fp, #24]': undefined,
    })) {
      const store = arm64.decode(assemble(text))?.[0].store;
      assert.equal(store && `${nameOf(store.register)} ${store.size} ${store.distance}`, expected, text);
    }
  });

  it('tells which registers a prologue may have overwritten', () => {
    const overwritten = (text: string, hasLoop = false) => {
      const code = assemble(text);
      return arm64.prologueEffects(code, code.length, new RuntimeProfile(10), hasLoop)?.overwritten.map(nameOf).join();
    };
    assert.equal(overwritten('stp fp, lr, [sp, #-32]!; mov x19, x0; ldr w27, [fp, #24]'), 'x31,x19,x27');
    assert.equal(overwritten('stp q16, q16, [x9]; dc zva, x9; b.lo .; str xzr, [x9], #8'), 'x9');
    assert.equal(overwritten('mov v0.s[1], v1.s[0]; umov w2, v0.s[1]; fmov x1, d0'), 'v0,v2,x2,v1,x1');
    assert.equal(overwritten('mov x19, x0; bl .'), undefined);
    assert.equal(overwritten('mov x19, x0', true), undefined);
  });
});

describe('a struct argument on arm64', () => {
  const partsOf = (first: Register, size: number, floatSize?: number) =>
    aapcs.structArgumentParts?.(first, size, floatSize).map((part) => `${nameOf(part.register)}:${part.size}`);

  it('has a register for each word, or for each float', () => {
    assert.deepEqual(partsOf(integer(2), 12, 4), ['x2:8', 'x3:8']);
    assert.deepEqual(partsOf(vector(1), 12, 4), ['v1:4', 'v2:4', 'v3:4']);
  });

  it('is not taken from a register that holds its address, or an unknown kind of field', () => {
    assert.deepEqual(partsOf(integer(0), 24), []);
    assert.deepEqual(partsOf(vector(0), 32), []);
  });
});
