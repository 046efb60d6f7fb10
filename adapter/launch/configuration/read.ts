import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { unknownKeyWarning, wrongType } from '../../errors/configuration';
import {
  attachKeys,
  debuggingKeys,
  launchKeys,
  type AttachConfiguration,
  type DebuggingConfiguration,
  type LaunchConfiguration,
} from './keys';
import { isObject, record } from './shapes';

export const launchShape = record({ ...launchKeys, ...debuggingKeys });
export const attachShape = record({ ...attachKeys, ...debuggingKeys });

/** Keys that editors act on themselves and pass along all the same. */
const editorKeys = new Set([
  ...['name', 'type', 'request', 'noDebug', 'presentation', 'linux', 'osx', 'windows'],
  ...['preLaunchTask', 'postDebugTask', 'serverReadyAction', 'internalConsoleOptions', 'debugServer'],
  'suppressMultipleSessionWarning',
]);

/** Keys of other debuggers, which by their spelling would be taken for something else. */
const counterparts = new Map([['launchConfigurationId', 'launchSettingsProfile']]);

type Warn = (message: string) => void;

export function readLaunchConfiguration(raw: unknown, warn: Warn): LaunchConfiguration {
  return read(launchShape, raw, warn);
}

export function readAttachConfiguration(raw: unknown, warn: Warn): AttachConfiguration {
  return read(attachShape, raw, warn);
}

const pipeShape = record({ pipeTransport: debuggingKeys.pipeTransport });

/** The one key that the editor's side acts on, before there is an adapter to warn of unknown ones. */
export function readPipeTransport(raw: unknown): DebuggingConfiguration['pipeTransport'] {
  return read(pipeShape, raw, () => undefined).pipeTransport;
}

function read<T>(shape: v.GenericSchema<unknown, T>, raw: unknown, warn: Warn): T {
  const result = v.safeParse(shape, raw ?? {});
  warnOfUnknownKeys(raw, result.output, '', warn);
  if (result.success) return result.output;
  const [issue] = result.issues;
  // Where a key takes a list or a string, the fault may lie in one item of the list.
  const inner = issue.issues?.find(({ path }) => path);
  const { message, input } = inner ?? issue;
  const steps = [...(issue.path ?? []), ...(inner?.path ?? [])];
  const path = steps.map(({ type, key }) => (type === 'array' ? `[${key}]` : `.${String(key)}`)).join('');
  throw wrongType(path.slice(1), message, input);
}

/** The parsed value, `known`, has every declared key and no other. */
function warnOfUnknownKeys(given: unknown, known: unknown, prefix: string, warn: Warn): void {
  if (!isObject(given) || !isObject(known)) return;
  const names = Object.keys(given);
  for (const name of names.filter((name) => !Object.hasOwn(known, name))) {
    const path = prefix + name;
    if (!editorKeys.has(path) && !path.startsWith('__'))
      warn(unknownKeyWarning(path, counterparts.get(path) ?? nearest(name, Object.keys(known))));
  }
  for (const name of names.filter((name) => Object.hasOwn(known, name)))
    warnOfUnknownKeys(given[name], known[name], `${prefix}${name}.`, warn);
}

/** The known key that `name` is a misspelling, a shortening or a lengthening of, or else starts like. */
function nearest(name: string, known: string[]): string | undefined {
  const wanted = name.toLowerCase();
  const spellings = new Map(known.map((key) => [key.toLowerCase(), key]));
  const candidates = [...spellings.keys()];
  if (candidates.length === 0) return undefined;
  const best = closest(wanted, candidates);
  if (distance(wanted, best) <= Math.max(2, wanted.length / 2)) return spellings.get(best);
  const related =
    candidates.find((key) => key.includes(wanted) || wanted.includes(key)) ??
    candidates.find((key) => key.startsWith(wanted.slice(0, 3)));
  return spellings.get(related ?? '');
}
