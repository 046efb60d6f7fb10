// An attribute's blob (ECMA-335 II.23.3) does not say how wide an enum is: that takes the enum's definition. One from
// another assembly is taken to be an int, as nearly all are, and a blob that then does not add up is refused.

import { Failure } from '../errors/failure';
import { damagedMetadata, undecodableAttribute } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import { ElementType, primitiveOf, type PrimitiveName, type TypeSignature } from './signatures';
import type { Token } from './tokens';

/** A `char` is a string of one, an enum is its number, and a `System.Type` is its serialized name. */
export type AttributeValue = boolean | number | bigint | string | null | readonly AttributeValue[];

/** What decoding needs to know of an attribute's constructor, and of the module around it. */
export interface AttributeConstructor {
  readonly token: Token;
  readonly typeName: string;
  parameters(): readonly TypeSignature[];
  /** The type beneath an enum, given by token or by serialized name, if this module defines it. */
  underlyingType(enumType: Token | string): PrimitiveName | undefined;
}

interface Arguments {
  positional: readonly AttributeValue[];
  named: ReadonlyMap<string, AttributeValue>;
}

export class CustomAttribute {
  #decoded?: Arguments;

  constructor(
    readonly owner: Token,
    private readonly method: AttributeConstructor,
    private readonly blob: Buffer,
  ) {}

  get typeName(): string {
    return this.method.typeName;
  }

  get constructorToken(): Token {
    return this.method.token;
  }

  get arguments(): readonly AttributeValue[] {
    return this.decoded.positional;
  }

  get named(): ReadonlyMap<string, AttributeValue> {
    return this.decoded.named;
  }

  private get decoded(): Arguments {
    try {
      return (this.#decoded ??= new ArgumentReader(new ByteReader(this.blob), this.method).readAll());
    } catch (error) {
      throw error instanceof Failure ? undecodableAttribute(this.typeName, error) : error;
    }
  }
}

/** How a value is stored. An `object` is preceded by its own encoding. */
type Encoding = PrimitiveName | { element: Encoding };

const Tag = { systemType: 0x50, boxed: 0x51, field: 0x53, property: 0x54, enum: 0x55 } as const;
const prolog = 0x0001;
const nullString = 0xff;
const nullArray = 0xffffffff;
const maxDepth = 32;

const numberFormats = {
  sbyte: 'i8',
  byte: 'u8',
  short: 'i16',
  ushort: 'u16',
  int: 'i32',
  uint: 'u32',
  long: 'i64',
  ulong: 'u64',
  float: 'f32',
  double: 'f64',
} as const;

class ArgumentReader {
  constructor(
    private readonly reader: ByteReader,
    private readonly method: AttributeConstructor,
  ) {}

  readAll(): Arguments {
    const { reader } = this;
    const parameters = this.method.parameters();
    if (reader.atEnd && parameters.length === 0) return { positional: [], named: new Map() };
    if (reader.u16() !== prolog) throw damagedMetadata('an attribute has no prolog');
    const positional = parameters.map((type) => this.readValue(this.encodingOf(type), 0));
    const named = new Map(reader.repeat(reader.u16(), () => this.readNamed()));
    if (!reader.atEnd) throw damagedMetadata('an attribute has bytes left over');
    return { positional, named };
  }

  private readNamed(): [string, AttributeValue] {
    const tag = this.reader.u8();
    if (tag !== Tag.field && tag !== Tag.property) throw damagedMetadata('an attribute sets no field or property');
    const encoding = this.readEncoding(this.reader.u8());
    return [this.readString() ?? '', this.readValue(encoding, 0)];
  }

  private encodingOf(type: TypeSignature): Encoding {
    if (type.kind === 'primitive') return type.name;
    if (type.kind === 'array') return { element: this.encodingOf(type.element) };
    if (type.kind !== 'named') throw damagedMetadata('an attribute has a parameter that no argument fits');
    // The only class besides string and object that an attribute can take is System.Type.
    return type.isValueType ? this.enumEncoding(type.token) : 'string';
  }

  private readEncoding(tag: number): Encoding {
    return tag === ElementType.vector
      ? { element: this.readScalarEncoding(this.reader.u8()) }
      : this.readScalarEncoding(tag);
  }

  private readScalarEncoding(tag: number): Encoding {
    if (tag === Tag.systemType) return 'string';
    if (tag === Tag.boxed) return 'object';
    if (tag === Tag.enum) return this.enumEncoding(this.readString() ?? '');
    const primitive = primitiveOf(tag);
    if (!primitive) throw damagedMetadata('an attribute has an argument of an unknown type');
    return primitive;
  }

  private enumEncoding(enumType: Token | string): Encoding {
    return this.method.underlyingType(enumType) ?? 'int';
  }

  private readValue(encoding: Encoding, depth: number): AttributeValue {
    const { reader } = this;
    if (depth > maxDepth) throw damagedMetadata('an attribute nests too deeply');
    if (typeof encoding === 'object') {
      const count = reader.u32();
      return count === nullArray ? null : reader.repeat(count, () => this.readValue(encoding.element, depth + 1));
    }
    switch (encoding) {
      case 'bool':
        return reader.u8() !== 0;
      case 'char':
        return String.fromCharCode(reader.u16());
      case 'string':
        return this.readString();
      case 'object':
        return this.readValue(this.readEncoding(reader.u8()), depth + 1);
      case 'void':
      case 'typedref':
      case 'nint':
      case 'nuint':
        throw damagedMetadata(`an attribute has an argument of type ${encoding}`);
      default:
        return reader[numberFormats[encoding]]();
    }
  }

  private readString(): string | null {
    if (this.reader.peek() !== nullString) return this.reader.bytes(this.reader.compressed()).toString('utf8');
    this.reader.skip(1);
    return null;
  }
}
