// One suite serves all platforms. A test that does not apply to one says why.
type Place = 'linux' | 'win32' | 'x64' | 'arm64' | 'qemu' | 'wine' | 'dump';

/** `npm run test:platforms` names the emulator. `npm run test:dumps` has tests look at dumps. */
const here = [
  process.platform,
  process.arch,
  process.env.SHARPSTEP_TEST_EMULATOR,
  process.env.SHARPSTEP_TEST_DUMP === '1' && 'dump',
];

export const isOn = (...places: Place[]): boolean => places.some((place) => here.includes(place));

/** Puts the reason into the title of the test, or into that of the suite for a `before` hook. */
export function skip(context: Mocha.Context, reason: string): never {
  const running = context.test;
  const skipped = running?.title.startsWith('"before all"') ? running.parent : (context.currentTest ?? running);
  if (skipped) skipped.title += ` (${reason})`;
  context.skip();
}

export function skipOn(context: Mocha.Context, places: Place | Place[], reason: string): void {
  const place = [places].flat().find((each) => isOn(each));
  if (place) skip(context, `not on ${place}: ${reason}`);
}

/** Tests expect the line ends of Unix. A program on Windows prints its own. */
export const withUnixLines = (text: string): string => (isOn('win32') ? text.replaceAll('\r\n', '\n') : text);

/** Of a program that ends in these ways. On Windows a crash has the code of its exception. */
export const exitCodes = isOn('win32')
  ? { killed: 1, unhandled: 0xe0434352 | 0, overflow: 0xc00000fd | 0, interrupted: 0xc000013a | 0 }
  : { killed: 137, unhandled: 134, overflow: 134, interrupted: 130 };
