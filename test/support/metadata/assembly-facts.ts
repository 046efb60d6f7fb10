import { attempt } from '../../../adapter/errors/failure';
import type { AttributeValue } from '../../../adapter/metadata/custom-attributes';
import type { FieldDef, MethodDef, TypeDef } from '../../../adapter/metadata/definitions';
import { decodeInstructions, type Instruction } from '../../../adapter/metadata/instructions';
import type { AssemblyName, Metadata } from '../../../adapter/metadata/metadata';
import type { MethodBody } from '../../../adapter/metadata/method-body';
import type { PeImage } from '../../../adapter/metadata/pe-image';
import { Table, type Token, tokenOf, unlessNil } from '../../../adapter/metadata/tokens';
import { bitsOf, constantFact, type Fact, signatureFact, typeText } from './facts';

const nameFact = ({ name, version, culture }: AssemblyName) => [name, version, culture];
const genericsFact = (owner: TypeDef | MethodDef) => owner.genericParameters.map((it) => [it.name, it.variance]);

/** Everything that can be reached by walking the image. */
export function* assemblyFacts(image: PeImage): Iterable<Fact> {
  const { metadata, codeView } = image;
  yield ['image', image.isReadyToRun, image.entryPoint];
  if (codeView) yield ['codeView', codeView.path, codeView.guid, codeView.pdbId, codeView.age, codeView.isPortable];
  for (const { algorithm, checksum } of image.pdbChecksums) yield ['pdbChecksum', algorithm, checksum];
  yield ['module', metadata.moduleName, metadata.mvid, metadata.assembly && nameFact(metadata.assembly)];
  for (const reference of metadata.assemblyRefs) yield ['assemblyRef', ...nameFact(reference)];
  yield* attributeFacts(metadata, tokenOf(Table.Module, 1));
  yield* attributeFacts(metadata, tokenOf(Table.Assembly, 1));
  for (const type of metadata.typeDefs()) {
    yield typeFact(type);
    yield* attributeFacts(metadata, type.token);
    yield* memberFacts(image, type);
  }
}

/** The rows that can only be looked up, by the kind of their fact. Each gives the values that follow its key. */
export const lookUps: Record<string, (metadata: Metadata, key: string) => unknown[]> = {
  typeRef(metadata, key) {
    const { namespace, name, scope } = metadata.typeRef(Number(key) as Token);
    return [namespace, name, unlessNil(scope)];
  },
  memberRef(metadata, key) {
    const { parent, name, signature } = metadata.memberRef(Number(key) as Token);
    return [parent, name, signature.kind === 'field' ? typeText(signature.type) : signatureFact(signature.method)];
  },
  typeSpec: (metadata, key) => [typeText(metadata.typeSpec(Number(key) as Token))],
  methodSpec(metadata, key) {
    const { method, args } = metadata.methodSpec(Number(key) as Token);
    return [method, args.map(typeText)];
  },
  userString: (metadata, key) => [Buffer.from(metadata.userString(Number(key) as Token), 'utf16le')],
  forwarder(metadata, key) {
    const [namespace, name] = key.split(':');
    return [metadata.forwardedTo(namespace, name)?.name];
  },
};

function typeFact(type: TypeDef): Fact {
  const identity = [type.token, type.namespace, type.name, type.fullName];
  const flags = [type.flags, [type.isInterface, type.isAbstract, type.isSealed]];
  const layout = [type.layoutKind, type.layout?.packing ?? 0, type.layout?.size ?? 0];
  const relatives = [type.baseType, type.enclosing?.token, type.nested.map(({ token }) => token), type.interfaces];
  const overrides = type.overrides.map(({ declaration, body }) => [declaration, body]);
  return ['type', ...identity, ...flags, ...layout, ...relatives, genericsFact(type), overrides];
}

function* memberFacts(image: PeImage, type: TypeDef): Iterable<Fact> {
  for (const field of type.fields) {
    yield fieldFact(field);
    yield* attributeFacts(image.metadata, field.token);
  }
  for (const method of type.methods) {
    yield* methodFacts(image.metadata, method);
    const body = image.methodBody(method);
    if (body) yield* bodyFacts(body);
  }
  for (const { token, name, signature, getter, setter } of type.properties) {
    yield ['property', token, name, signatureFact(signature), getter?.token, setter?.token];
    yield* attributeFacts(image.metadata, token);
  }
}

function fieldFact(field: FieldDef): Fact {
  const flags = [field.flags, field.isPublic, [field.isStatic, field.isLiteral, field.isReadOnly]];
  const storage = [constantFact(field.constant), field.rva ?? 0, field.explicitOffset ?? -1];
  return ['field', field.token, field.name, field.owner.token, ...flags, typeText(field.type), ...storage];
}

function* methodFacts(metadata: Metadata, method: MethodDef): Iterable<Fact> {
  const { isStatic, isVirtual, isAbstract, isNewSlot, isSpecialName, isPInvoke } = method;
  const identity = [method.token, method.name, method.owner.token, method.flags, method.implFlags, method.isPublic];
  const traits = [isStatic, isVirtual, isAbstract, isNewSlot, isSpecialName, isPInvoke];
  yield ['method', ...identity, traits, signatureFact(method.signature), genericsFact(method)];
  yield* attributeFacts(metadata, method.token);
  for (const [index, { token, name, isIn, isOut, isOptional, constant }] of method.parameters.entries()) {
    if (token === undefined) continue;
    yield ['parameter', token, index + 1, name ?? '', [isIn, isOut, isOptional], constantFact(constant)];
    yield* attributeFacts(metadata, token);
  }
}

function* bodyFacts({ maxStack, locals, il, handlers }: MethodBody): Iterable<Fact> {
  yield ['body', maxStack, locals.map(typeText), decodeInstructions(il).map(instructionFact)];
  for (const { kind, tryStart, tryEnd, handlerStart, handlerEnd, catchType, filterStart } of handlers) {
    yield ['handler', kind, tryStart, tryEnd, handlerStart, handlerEnd, catchType, filterStart ?? -1];
  }
}

function instructionFact({ offset, name, operand, wide, targets, next }: Instruction): unknown {
  return [offset, name, targets ?? wide ?? (name.startsWith('ldc.r') ? bitsOf(operand) : operand), next];
}

function* attributeFacts(metadata: Metadata, owner: Token): Iterable<Fact> {
  for (const attribute of metadata.attributes(owner)) {
    const values = attempt(() => [
      attribute.arguments.map(argumentFact),
      [...attribute.named].map(([name, value]) => [name, argumentFact(value)]),
    ]);
    yield [values ? 'attribute' : 'declinedAttribute', attribute.owner, attribute.typeName, values];
  }
}

function argumentFact(value: AttributeValue): unknown {
  if (Array.isArray(value)) return value.map(argumentFact);
  return typeof value === 'number' ? bitsOf(value) : value;
}
