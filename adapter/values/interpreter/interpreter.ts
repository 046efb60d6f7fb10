import { unknownCode } from '../../errors/interpreter';
import { decodeInstructions } from '../../metadata/instructions';
import type { Token } from '../../metadata/tokens';
import type { Frame } from '../../target/frame';
import { resolveVirtual } from '../../target/types/dispatch';
import { resolveField } from '../../target/types/members';
import type { Invoker } from '../invoker';
import type { Overlay } from '../overlay';

export { resolveVirtual };

export function createInterpreter(overlay: Overlay, frame: Frame | undefined): Invoker {
  const { types } = overlay.target;
  void frame;
  return {
    invoke(declared, receiver, _args, exact) {
      const self = receiver?.actual;
      const method = self && !exact ? resolveVirtual(types, declared, self.type) : declared;
      const code = decodeInstructions(method.body?.il ?? Buffer.alloc(0));
      if (!self || !code[1] || code.map(({ name }) => name).join() !== 'ldarg.0,ldfld,ret') {
        throw unknownCode(method.definition.name);
      }
      return self.fieldOf(resolveField(types, code[1].operand as Token, method));
    },
    construct(constructor) {
      throw unknownCode(constructor.owner.fullName);
    },
  };
}
