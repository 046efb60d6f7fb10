import type { CorModule } from '../cordebug/module';
import { attempt } from '../errors/failure';
import type { MethodDef } from '../metadata/definitions';
import { Metadata } from '../metadata/metadata';
import { headerSizeFrom, type MethodBody, readMethodBody } from '../metadata/method-body';
import { PeImage } from '../metadata/pe-image';
import { type Address, type Memory, offsetAddress } from './memory';

/** Stands in for the PE image of a Reflection.Emit module, which has no headers, growing metadata and scattered IL. */
export class EmittedImage extends PeImage {
  private known: { epoch: number; bytes: Buffer; metadata: Metadata } | undefined;
  private readonly bodies = new Map<MethodDef, MethodBody>();

  constructor(
    private readonly native: CorModule,
    private readonly memory: Memory,
  ) {
    super({ read: () => Buffer.alloc(0) });
  }

  override get metadata(): Metadata {
    const { known } = this;
    const { epoch } = this.memory;
    if (known?.epoch === epoch) return known.metadata;
    const bytes = this.metadataBytes();
    if (known && !known.bytes.equals(bytes)) known.metadata.grow(bytes);
    this.known = { epoch, bytes, metadata: known?.metadata ?? new Metadata(bytes) };
    return this.known.metadata;
  }

  override metadataBytes(): Buffer {
    return this.native.metadataBytes();
  }

  override methodBody(method: MethodDef): MethodBody | undefined {
    const body = this.bodies.get(method) ?? attempt(() => this.readBody(method));
    if (body) this.bodies.set(method, body);
    return body;
  }

  private readBody({ token }: MethodDef): MethodBody {
    using method = this.native.function(token);
    using il = method.il();
    const bytesAt = (address: number, length: number): Buffer => this.memory.read(address as Address, length);
    const { address } = il;
    const headerSize = headerSizeFrom(bytesAt(offsetAddress(address, -1), 1).readUInt8());
    return readMethodBody(bytesAt, address - headerSize, this.metadata);
  }
}
