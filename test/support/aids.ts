import { platform } from '../../adapter/platform';
import type { Aids } from '../../adapter/platform/aids';
import { isFastPathOn } from '../../adapter/platform/fast-paths';
import { runtimeMajor } from './dotnet';
import { skip, skipOn } from './platforms';

/** The adapters under test inherit SHARPSTEP_AIDS_OFF, and so have the aids that this process has. */
export const hasAid = (aid: keyof Aids): boolean => aid in platform.aids;

/** Skips a test that is about an aid which the platform lacks, and puts the reason in its title. */
export function needsAid(context: Mocha.Context, aid: keyof Aids): void {
  if (!hasAid(aid)) skip(context, `needs the aid "${aid}"`);
}

/** Whether an attached program outlives its adapter. On Windows a deputy sees to that. */
export const isGuarded = hasAid('guard') || platform.runtimes.endsWithDebugger;

export function needsGuard(context: Mocha.Context): void {
  if (!isGuarded) needsAid(context, 'guard');
}

/** For a test with more hits than the debugger could answer. */
export function needsFastConditions(context: Mocha.Context): void {
  needsAid(context, 'codeAccess');
  if (!isFastPathOn('conditions')) skip(context, 'needs the fast path "conditions"');
}

/** For a test that stops a thread in a loop without calls, which .NET 8 cannot do by itself on Linux. */
export function needsToStopLoops(context: Mocha.Context): void {
  if (runtimeMajor === 8 && process.platform === 'linux') needsAid(context, 'interrupter');
}

/** For a test that overflows a stack, over which .NET 9 hangs on Linux. */
export function needsToEndOverflows(context: Mocha.Context): void {
  skipOn(context, 'wine', 'a stack overflow hangs there without a debugger too');
  if (runtimeMajor === 9 && process.platform === 'linux') needsAid(context, 'signals');
}
