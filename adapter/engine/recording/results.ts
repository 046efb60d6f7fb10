// At the start of its epilogue, a method has its result where its caller will look for it.
import { platform } from '../../platform';
import type { RegisterPart, Registers, StructField } from '../../platform/processor';
import type { Location } from '../../target/memory';
import type { Target } from '../../target/target';
import { inlineLength, instanceFields, isComposite } from '../../target/types/fields';
import { namedPart, type Type } from '../../target/types/type';

const { callingConvention } = platform;

/** The JIT gives these rules of their own. */
const special =
  /^System\.(Runtime\.Intrinsics\.|Numerics\.Vector`1|U?Int128$|Half$|Numerics\.BFloat16$|TypedReference$)/;

const isFloat = (type: Type): boolean => ['float', 'double'].includes(namedPart(type)?.primitive ?? '');

/** Nothing for a struct whose passing does not follow from its fields. */
function fieldsOf(target: Target, type: Type, offset = 0): StructField[] | undefined {
  if (!isComposite(type)) return [{ offset, size: target.layouts.sizeOf(type), isFloat: isFloat(type) }];
  if (special.test(type.fullName) || type.definition.layoutKind === 'explicit' || inlineLength(type)) return undefined;
  const fields = instanceFields(type).map((field) =>
    fieldsOf(target, field.type, offset + target.layouts.offsetOf(field)),
  );
  return fields.length > 0 && fields.every((inner) => inner !== undefined) ? fields.flat() : undefined;
}

function partsOf(target: Target, type: Type): RegisterPart[] | 'buffer' | undefined {
  const size = target.layouts.sizeOf(type);
  if (!isComposite(type)) {
    const register = callingConvention.resultRegisters.find(({ bank }) => (bank === 'vector') === isFloat(type));
    return register && [{ register, size }];
  }
  const fields = fieldsOf(target, type);
  const isPlain = fields?.every((field) => field.offset % field.size === 0);
  return fields && isPlain ? callingConvention.structResultParts(size, fields) : undefined;
}

/** Nothing where that cannot be told. */
export function locateResult(target: Target, type: Type, registers: Registers): Location | undefined {
  const parts = partsOf(target, type);
  const { resultBufferRegister } = callingConvention;
  if (parts === 'buffer') return resultBufferRegister && { address: registers.addressIn(resultBufferRegister) };
  const pieces = parts?.map(({ register, size }) => registers.bytesOf(register)?.subarray(0, size));
  return pieces?.every((piece) => piece !== undefined) ? { bytes: Buffer.concat(pieces) } : undefined;
}
