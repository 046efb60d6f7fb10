import { unsupportedPlatform } from '../errors/launch';

export function requireSupportedPlatform({ platform, arch }: { platform: string; arch: string } = process): void {
  if (platform !== 'linux' || arch !== 'x64') throw unsupportedPlatform(platform, arch);
}
