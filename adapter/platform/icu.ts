// The runtime's own functions for culture data, loaded into this process. They only look things up in ICU, so with the
// same ICU they answer here as they would in the program.
import { NativeLibrary } from './native-library';

export const icuPrefix = 'GlobalizationNative_';

/** Functions are named without their prefix. */
export class Icu extends NativeLibrary {
  private readonly collators = new Map<string, bigint>();

  /** Nothing if the system has no ICU. */
  static load(functions: NativeLibrary): Icu | undefined {
    const icu = new Icu(functions.addressOf);
    return icu.addressOf('LoadICU') !== 0 && icu.call('LoadICU') !== 0 ? icu : undefined;
  }

  /** The handle that compares strings for a locale, or 0. */
  collator(locale: string): bigint {
    let handle = this.collators.get(locale);
    if (handle === undefined) {
      const place = Buffer.alloc(8);
      this.call('GetSortHandle', Buffer.from(`${locale}\0`), place);
      this.collators.set(locale, (handle = place.readBigUInt64LE()));
    }
    return handle;
  }
}
