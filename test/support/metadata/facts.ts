// A fact is a kind and its values. It is printed as test/fixtures/MetadataOracle prints it, so that the two compare as text.
import type { LocalConstant } from '../../../adapter/metadata/portable-pdb';
import type { MethodSignature, TypeSignature } from '../../../adapter/metadata/signatures';

export type Fact = [kind: string, ...values: unknown[]];

export function formatFact(fact: Fact): string {
  return fact.map(format).join(' ');
}

function format(value: unknown): string {
  if (value === undefined || value === null) return '-';
  if (typeof value === 'string') return value.replaceAll('\n', '\\n');
  if (Buffer.isBuffer(value)) return value.toString('hex');
  return Array.isArray(value) ? `[${value.map(format).join(',')}]` : String(value);
}

export function bitsOf(number: number): bigint {
  return Number.isNaN(number) ? -1n : new BigInt64Array(Float64Array.of(number).buffer)[0];
}

export function constantFact(constant: LocalConstant['value'] | undefined): unknown {
  return constant && ('bytes' in constant ? [constant.type, constant.bytes] : constant.type);
}

export function signatureFact({ hasThis, genericArity, returnType, parameters }: MethodSignature): unknown {
  return [hasThis, genericArity, typeText(returnType), parameters.map(typeText)];
}

export function typeText(type: TypeSignature): string {
  switch (type.kind) {
    case 'primitive':
      return type.name;
    case 'named':
      return `${type.isValueType ? 'struct' : 'class'}:${type.token}${type.args.length ? format(type.args.map(typeText)) : ''}`;
    case 'array':
      return `${typeText(type.element)}[${type.isVector ? '' : type.rank}]`;
    case 'pointer':
      return `${typeText(type.target)}*`;
    case 'byref':
      return `${typeText(type.target)}&`;
    case 'typeParameter':
      return `!${type.index}`;
    case 'methodParameter':
      return `!!${type.index}`;
    case 'functionPointer':
      return `fn${format(signatureFact(type.signature))}`;
  }
}
