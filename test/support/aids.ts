import { platform } from '../../adapter/platform';
import type { Aids } from '../../adapter/platform/aids';
import { skip } from './platforms';

/** The adapters under test inherit SHARPSTEP_AIDS_OFF, and so have the aids that this process has. */
export const hasAid = (aid: keyof Aids): boolean => aid in platform.aids;

/** Skips a test that is about an aid which the platform lacks, and puts the reason in its title. */
export function needsAid(context: Mocha.Context, aid: keyof Aids): void {
  if (!hasAid(aid)) skip(context, `needs the aid "${aid}"`);
}
