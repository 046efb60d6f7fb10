// The one place that looks at which system and processor this is.
import { unsupportedPlatform } from '../errors/launch';
import { addon } from './addon';
import { aidsLeftOn } from './aids';
import { linuxArm64, linuxX64, usesMusl } from './linux';
import type { Platform } from './platform';
import { targetName } from './shipped';
import { windowsX64 } from './windows';

const supported: Partial<Record<`${NodeJS.Platform}-${NodeJS.Architecture}`, Platform>> = {
  'linux-x64': linuxX64,
  'win32-x64': windowsX64,
  'linux-arm64': linuxArm64,
};

const native = supported[targetName];

/** Elsewhere the adapter must still start, to refuse each launch and attach in words. */
const chosen = native ?? linuxX64;

/** With those that SHARPSTEP_AIDS_OFF takes away. */
export const allAids = chosen.aids;

export const platform: Platform = { ...chosen, aids: aidsLeftOn(chosen.aids, process.env.SHARPSTEP_AIDS_OFF) };

export function requireSupportedPlatform(): void {
  if (!native) throw unsupportedPlatform(`${process.platform} ${process.arch}`);
  if (process.platform === 'linux' && usesMusl()) throw unsupportedPlatform('Linux with musl');
}

export function requireAddon(): void {
  addon();
}
