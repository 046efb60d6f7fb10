import { closest, distance } from 'fastest-levenshtein';
import { unknownKeyWarning } from '../../errors/configuration';
import { attachKeys, debuggingKeys, launchKeys, type AttachConfiguration, type LaunchConfiguration } from './keys';
import { record, type Shape } from './shapes';

export const launchShape = record({ ...launchKeys, ...debuggingKeys });
export const attachShape = record({ ...attachKeys, ...debuggingKeys });

/** Keys that editors act on themselves and pass along all the same. */
const editorKeys = new Set([
  ...['name', 'type', 'request', 'noDebug', 'presentation', 'linux', 'osx', 'windows'],
  ...['preLaunchTask', 'postDebugTask', 'serverReadyAction', 'internalConsoleOptions', 'debugServer'],
  'suppressMultipleSessionWarning',
]);

type Warn = (message: string) => void;

export function readLaunchConfiguration(raw: unknown, warn: Warn): LaunchConfiguration {
  return read(launchShape, raw, warn);
}

export function readAttachConfiguration(raw: unknown, warn: Warn): AttachConfiguration {
  return read(attachShape, raw, warn);
}

function read<T>(shape: Shape<T>, raw: unknown, warn: Warn): T {
  return shape.read(raw ?? {}, {
    path: '',
    unknownKey(path, known) {
      if (editorKeys.has(path) || path.startsWith('__')) return;
      warn(unknownKeyWarning(path, nearest(path.slice(path.lastIndexOf('.') + 1), known)));
    },
  });
}

/** The known key that `name` is a misspelling, a shortening or a lengthening of, or else starts like. */
function nearest(name: string, known: string[]): string | undefined {
  const wanted = name.toLowerCase();
  const spellings = new Map(known.map((key) => [key.toLowerCase(), key]));
  const candidates = [...spellings.keys()];
  const best = closest(wanted, candidates);
  if (distance(wanted, best) <= Math.max(2, wanted.length / 2)) return spellings.get(best);
  const related =
    candidates.find((key) => key.includes(wanted) || wanted.includes(key)) ??
    candidates.find((key) => key.startsWith(wanted.slice(0, 3)));
  return spellings.get(related ?? '');
}
