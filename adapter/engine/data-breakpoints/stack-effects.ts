import { memo } from '../../metadata/memo';
import type { OpcodeName } from '../../metadata/opcodes';

/** In the order in which they are tried. Calls, `ret` and `dup` are not among them. */
const effects: [pattern: RegExp, pops: number, pushes: number][] = [
  [/^(ldarg|ldloc|ldnull|ldc\.|ldstr|ldsfld|ldtoken|ldftn|sizeof|arglist)/, 0, 1],
  [/^(add|sub|mul|div|rem|and|or|xor|sh[lr]|ceq|c[gl]t|ldelem)/, 2, 1],
  [/^(ld|neg|not|conv|castclass|isinst|unbox|box|newarr|refany|ckfinite|mkrefany|localloc)/, 1, 1],
  [/^(starg|stloc|stsfld|pop|brtrue|brfalse|switch|throw|endfilter|initobj)/, 1, 0],
  [/^(beq|bne|b[gl][et]|stind|stfld|stobj|cpobj)/, 2, 0],
  [/^(stelem|cpblk|initblk)/, 3, 0],
];

/** How many values an instruction takes off the evaluation stack, and how many it puts there. */
export const stackEffectOf = memo((name: OpcodeName): { pops: number; pushes: number } => {
  const [, pops = 0, pushes = 0] = effects.find(([pattern]) => pattern.test(name)) ?? [];
  return { pops, pushes };
});
