// The lock over the runtime's breakpoints and steppers. Nothing exports it, but it is the runtime's only static lock
// with these flags, so it is found by them. Where the layout is another, nothing is found and nobody seems to hold it.
import type { RuntimeProfile } from '../../runtime/profile';
import { controllerLocks } from '../../runtime/structures';
import type { Address } from '../addon';
import type { RuntimeImage } from './runtime-image';

export class ControllerLock {
  private holderAt: Address | undefined;
  private readonly word = Buffer.alloc(4);

  constructor(
    private readonly image: RuntimeImage,
    private readonly profile: RuntimeProfile,
  ) {}

  /** The operating system's id of the thread that holds it at this moment. */
  get holder(): number | undefined {
    this.profile.confirms('controllerLock', () => (this.holderAt = this.find()) !== undefined);
    if (this.holderAt === undefined || this.image.read(this.holderAt, this.word) < this.word.length) return undefined;
    return this.word.readUInt32LE() || undefined;
  }

  private find(): Address | undefined {
    const { flags, holder, isRecursive } = this.profile.pick(controllerLocks);
    const found = this.image.statics('zeroed').flatMap(({ start, bytes }) =>
      offsetsOf(flags, bytes)
        .filter((at) => at >= holder && (isRecursive === undefined || bytes.readUInt32LE(at - isRecursive) === 1))
        .map((at) => (start + at - holder) as Address),
    );
    return found.length === 1 ? found[0] : undefined;
  }
}

/** The flags are followed by four bytes of padding, which sets them apart from the lower half of a pointer. */
function offsetsOf(flags: number, bytes: Buffer): number[] {
  const pattern = Buffer.alloc(8);
  pattern.writeUInt32LE(flags);
  const offsets: number[] = [];
  for (let at = bytes.indexOf(pattern); at >= 0; at = bytes.indexOf(pattern, at + 1)) offsets.push(at);
  return offsets;
}
