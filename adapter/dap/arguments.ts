// A name has one type throughout the protocol, so one schema checks the arguments of every request before its handler runs.
// Each message completes the sentence "It must be …".
import * as v from 'valibot';
import { argumentsTooDeep, badArgument } from '../errors/protocol';
import { dumpTypes } from '../launch/attach/diagnostics';
import { flag, listOf, oneOf, table } from '../launch/configuration/shapes';
import { limits, nestsTooDeeply } from '../wire/limits';

const wholeNumber = (message: string) => v.pipe(v.number(message), v.safeInteger(message));
const integer = wholeNumber('a whole number');
const notNegative = 'a whole number that is not negative';
const count = v.pipe(wholeNumber(notNegative), v.minValue(0, notNegative));
const text = v.string('a string');
const filePath = v.pipe(v.string('the path of a file'), v.excludes('\0', 'the path of a file'));

/** What a user has typed. Some clients send a hit count as a number. */
const typed = v.pipe(
  v.union([text, v.number()], 'a string'),
  v.transform(String),
  v.maxLength(limits.typedCharacters, `at most ${limits.typedCharacters} characters`),
);

const named = (schema: v.GenericSchema, names: string) => v.entriesFromList(names.split(' '), v.optional(schema));

/** `null` counts as left out. */
const objectOf = (entries: v.ObjectEntries): v.GenericSchema =>
  v.pipe(
    table,
    v.transform((given) => Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))),
    v.looseObject(entries, 'given'),
  );

const nested = v.lazy(() => anyArguments);
const formatFlags =
  'hex parameters parameterTypes parameterNames parameterValues line module includeAll namespaces typeArguments braces';

const entries: v.ObjectEntries = {
  ...named(integer, 'threadId frameId targetId requestId variablesReference sourceReference offset instructionOffset'),
  ...named(integer, 'line column endLine endColumn'),
  ...named(count, 'start count startFrame levels startModule moduleCount instructionCount maxCalls'),
  ...named(flag, 'terminateDebuggee allowSideEffects avoidsSideEffects hidesSecrets nearbyShared load end asAddress'),
  ...named(text, 'context filter filterId granularity memoryReference instructionReference text dataId accessType'),
  ...named(typed, 'expression value name condition hitCondition logMessage'),
  ...named(listOf(nested, 'a list'), 'breakpoints filterOptions'),
  ...named(v.union([v.number(), text], 'a number or a name'), 'moduleId'),
  ...named(filePath, 'path'),
  ...named(nested, 'source'),
  ...named(objectOf(named(flag, formatFlags)), 'format'),
  ...named(listOf(integer, 'a list'), 'lines'),
  ...named(listOf(text, 'a list'), 'filters include folders'),
};
const anyArguments: v.GenericSchema = objectOf(entries);

/** For the requests whose handlers could not say what is wrong without these. */
const requiring = (required: v.ObjectEntries) => objectOf({ ...entries, ...required });
const schemas = new Map([
  ['evaluate', requiring({ expression: typed })],
  ['setExpression', requiring({ expression: typed, value: typed })],
  ['setVariable', requiring({ variablesReference: integer, name: typed, value: typed })],
  ['dataBreakpointInfo', requiring({ name: typed })],
  ['variables', requiring({ variablesReference: integer })],
  ['scopes', requiring({ frameId: integer })],
  ['completions', requiring({ text: typed })],
  ['readMemory', requiring({ memoryReference: text, count })],
  ['disassemble', requiring({ memoryReference: text, instructionCount: count })],
  ['sharpstep/saveDump', requiring({ path: filePath, type: v.optional(oneOf(...dumpTypes)) })],
  ['sharpstep/roots', requiring({ type: v.optional(typed) })],
  ['sharpstep/symbolsOfFile', requiring({ path: filePath })],
]);

export function checkedArguments(command: string, given: unknown): unknown {
  if (nestsTooDeeply(given)) throw argumentsTooDeep(limits.messageDepth);
  // A configuration has checks of its own, and gives `null` a meaning.
  if (['launch', 'attach', 'sharpstep/tests'].includes(command)) return given;
  // Some clients send no arguments, or null, where there are none to give.
  const { issues, output } = v.safeParse(schemas.get(command) ?? anyArguments, given ?? {}, { abortEarly: true });
  if (!issues) return output;
  const [{ path = [], message }] = issues;
  const name = path.reduce(
    (outer, { type, key }) => (type === 'array' ? `${outer}[${key}]` : String(key)),
    'arguments',
  );
  throw badArgument(name, message);
}
