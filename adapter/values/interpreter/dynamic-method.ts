// A `DynamicMethod`, such as a compiled expression tree. It has no metadata: its IL and the things that its tokens
// stand for are in the objects from which the runtime compiled it.
import { needsRuntime } from '../../errors/interpreter';
import { ByteReader } from '../../metadata/byte-reader';
import type { MethodDef } from '../../metadata/definitions';
import type { ExceptionHandler, MethodBody } from '../../metadata/method-body';
import { ElementType, primitiveOf, readElementType, type TypeSignature } from '../../metadata/signatures';
import { type IlOffset, rowOf, type Token } from '../../metadata/tokens';
import type { Target } from '../../target/target';
import { typeWithHandle } from '../../target/types/handles';
import { type Field, Method, namedPart, type NamedType, type Type } from '../../target/types/type';
import { fieldBehind, methodBehind, typeBehind } from '../reflection-objects';
import type { Value } from '../value';

/** In a signature that belongs to no module, a type is given by its handle. */
const byHandle = 0x21;
const handlerKinds = ['catch', 'filter', 'finally', undefined, 'fault'] as const;

function known<Thing>(thing: Thing | undefined): Thing {
  if (thing === undefined) throw needsRuntime('code that was emitted at run time');
  return thing;
}

const className = (object: Value): string | undefined =>
  object.isNull ? undefined : namedPart(object.actual.type)?.definition.name;

export const isDynamicMethod = (object: Value): boolean => className(object) === 'DynamicMethod';

function itemsOf(array: Value): Value[] {
  const { actual } = array;
  return array.isNull ? [] : Array.from({ length: actual.length }, (_, index) => actual.element(index));
}

const bytesIn = (array: Value): Buffer => Buffer.from(array.elements.read(array.length));

function readType(target: Target, reader: ByteReader): Type {
  const { types } = target;
  const inner = (): Type => readType(target, reader);
  const code = readElementType(reader);
  if (code === byHandle) return known(typeWithHandle(target, Number(reader.u64())));
  if (code === ElementType.vector) return types.array(inner());
  if (code === ElementType.byref) return types.byRef(inner());
  if (code === ElementType.pointer) return types.pointer(inner());
  if (code !== ElementType.genericInstance) return types.primitive(known(primitiveOf(code)));
  const { module, definition } = known(namedPart(inner()));
  return types.named(module, definition, reader.repeat(reader.compressed(), inner));
}

function localsOf(target: Target, resolver: Value): Type[] {
  const reader = new ByteReader(bytesIn(resolver.field('m_localSignature')), 1);
  return reader.repeat(reader.compressed(), () => readType(target, reader));
}

/** Those of one `try`. The number that marks where a filter starts is, for a `catch`, the token of its type. */
function handlersOf(block: Value): ExceptionHandler[] {
  return Array.from({ length: block.field('m_currentCatch').number() }, (_, index) => {
    const cell = (name: string): number => block.field(name).element(index).number();
    const kind = known(handlerKinds[cell('m_type')]);
    return {
      kind,
      tryStart: block.field('m_startAddr').number() as IlOffset,
      tryEnd: block.field(kind === 'finally' ? 'm_endFinally' : 'm_endAddr').number() as IlOffset,
      handlerStart: cell('m_catchAddr') as IlOffset,
      handlerEnd: cell('m_catchEndAddr') as IlOffset,
      catchType: kind === 'catch' ? (cell('m_filterAddr') as Token) : undefined,
      filterStart: kind === 'filter' ? (cell('m_filterAddr') as IlOffset) : undefined,
    };
  });
}

/** Any static method's flags will do. Its types are spelt as its generic arguments, which is how they are kept. */
function definitionFor(owner: NamedType, name: string, parameterCount: number): MethodDef {
  const model = known(owner.definition.methods.find((each) => each.isStatic && !each.isSpecialName));
  const parameters = Array.from({ length: parameterCount }, (_, index) => argument(index + 1));
  return Object.create(model, {
    name: { value: name },
    owner: { value: owner.definition },
    signature: { value: { hasThis: false, genericArity: 0, returnType: argument(0), parameters } },
    parameters: { value: [] },
    genericParameters: { value: [] },
  }) as MethodDef;
}

const argument = (index: number): TypeSignature => ({ kind: 'methodParameter', index });

/** It has the addresses of the program's objects, so it is valid only until the program runs. */
export class DynamicMethod extends Method {
  private readonly code: MethodBody;
  private readonly operands: Value;
  private readonly callees = new Map<Token, Method>();

  constructor(
    private readonly target: Target,
    object: Value,
  ) {
    const owner = known(namedPart(object.actual.type));
    const resolver = object.field('_resolver');
    // One that was given its handlers as bytes, through `DynamicILInfo`, has signatures of another kind too.
    if (resolver.isNull || !object.field('_dynamicILInfo').isNull) known(undefined);
    const declared = [object.field('_returnType'), ...itemsOf(object.field('_parameterTypes'))];
    const locals = localsOf(target, resolver);
    super(owner, definitionFor(owner, object.field('_name').text(), declared.length - 1), [
      ...declared.map((type) => known(typeBehind(target, type))),
      ...locals,
    ]);
    this.operands = resolver.field('m_scope').field('m_tokens').field('_items').actual;
    this.code = {
      il: bytesIn(resolver.field('m_code')),
      maxStack: resolver.field('m_stackSize').number(),
      locals: locals.map((_, index) => argument(declared.length + index)),
      handlers: itemsOf(resolver.field('m_exceptions')).flatMap(handlersOf),
    };
  }

  override get body(): MethodBody {
    return this.code;
  }

  override resolve(signature: TypeSignature | Token): Type {
    if (typeof signature !== 'number') return super.resolve(signature);
    return known(typeBehind(this.target, this.operand(signature).field('m_type')));
  }

  field(token: Token): Field {
    const operand = this.operand(token);
    return known(fieldBehind(this.target, (operand.findField('m_fieldHandle') ?? operand).field('m_ptr')));
  }

  callee(token: Token): Method {
    const callee = this.callees.get(token) ?? this.methodIn(this.operand(token));
    this.callees.set(token, callee);
    return callee;
  }

  text(token: Token): string {
    return this.operand(token).text();
  }

  private methodIn(operand: Value): Method {
    if (isDynamicMethod(operand)) return new DynamicMethod(this.target, operand);
    const dynamic = operand.findField('m_dynamicMethod');
    if (dynamic && !dynamic.isNull) return this.methodIn(dynamic);
    const info = operand.findField('m_method') ?? (operand.findField('m_methodHandle') ?? operand).field('m_value');
    return known(methodBehind(this.target, info));
  }

  private operand(token: Token): Value {
    return this.operands.element(rowOf(token)).actual;
  }
}
