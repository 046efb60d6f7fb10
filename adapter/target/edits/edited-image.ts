import type { MethodDef } from '../../metadata/definitions';
import { memo } from '../../metadata/memo';
import { Metadata } from '../../metadata/metadata';
import type { MethodBody } from '../../metadata/method-body';
import { type ByteSource, PeImage } from '../../metadata/pe-image';
import type { ModuleEdits } from './module-edits';

/**
 * A module's image in one generation. Its definitions are new objects, so whatever is cached by a definition, or by a
 * type that is made from one, is computed again.
 */
export class EditedImage extends PeImage {
  private readonly bytes: Buffer;
  private readonly merged: Metadata;

  constructor(
    source: ByteSource,
    private readonly built: PeImage,
    private readonly edits: ModuleEdits,
  ) {
    super(source, built.layout);
    this.bytes = edits.metadataBytes;
    this.merged = new Metadata(this.bytes);
  }

  override get metadata(): Metadata {
    return this.merged;
  }

  override metadataBytes(): Buffer {
    return this.bytes;
  }

  override methodBody(method: MethodDef): MethodBody | undefined {
    return this.bodyOf(method);
  }

  private readonly bodyOf = memo(({ token, version }: MethodDef) => {
    const delta = this.edits.deltaOf(token, version);
    return delta ? delta.body(token, this.merged) : this.built.methodBody(this.built.metadata.method(token));
  });
}
