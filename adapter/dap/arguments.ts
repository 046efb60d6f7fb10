// A name has one type throughout the protocol, so one table checks the arguments of every request before its handler runs.
import { argumentsTooDeep, badArgument } from '../errors/protocol';
import { isObject } from '../launch/configuration/shapes';
import { limits, nestsTooDeeply } from '../wire/limits';

type Check = (value: unknown, name: string) => unknown;

const checking =
  (expected: string, fits: (value: unknown) => boolean): Check =>
  (value, name) => {
    if (!fits(value)) throw badArgument(name, expected);
    return value;
  };

const flag = checking('true or false', (value) => typeof value === 'boolean');
const integer = checking('a whole number', Number.isSafeInteger);
const count = checking('a whole number that is not negative', (n) => Number.isSafeInteger(n) && Number(n) >= 0);
const text = checking('a string', (value) => typeof value === 'string');
const filePath = checking('the path of a file', (value) => typeof value === 'string' && !value.includes('\0'));

/** Some clients send a hit count as a number. */
const typed: Check = (value, name) => {
  const given = (typeof value === 'number' ? String(value) : text(value, name)) as string;
  if (given.length > limits.typedCharacters) throw badArgument(name, `at most ${limits.typedCharacters} characters`);
  return given;
};

const listOf =
  (item: Check): Check =>
  (value, name) => {
    // Lua has one kind of table, so Neovim may send an empty list as {}, and an empty object as [].
    if (isObject(value) && Object.keys(value).length === 0) return [];
    if (!Array.isArray(value)) throw badArgument(name, 'a list');
    return value.map((each, index) => item(each, `${name}[${index}]`));
  };

/** `null` counts as left out. */
function object(value: unknown, name: string, table = checks): Record<string, unknown> {
  if (Array.isArray(value) && value.length === 0) return {};
  if (!isObject(value)) throw badArgument(name, 'an object');
  const given = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(given.map(([key, each]) => [key, table.get(key)?.(each, key) ?? each]));
}

const named = (check: Check, names: string): [string, Check][] => names.split(' ').map((name) => [name, check]);

const formatChecks = new Map(
  named(flag, 'hex parameters parameterTypes parameterNames parameterValues line module includeAll'),
);

const checks: Map<string, Check> = new Map([
  ...named(integer, 'threadId frameId targetId requestId variablesReference sourceReference offset instructionOffset'),
  ...named(integer, 'line column endLine endColumn'),
  ...named(count, 'start count startFrame levels startModule moduleCount instructionCount'),
  ...named(flag, 'terminateDebuggee load end'),
  ...named(text, 'context filter filterId granularity memoryReference instructionReference text'),
  ...named(typed, 'expression value name condition hitCondition logMessage'),
  ...named(listOf(object), 'breakpoints filterOptions'),
  ['moduleId', checking('a number or a name', (value) => typeof value === 'number' || typeof value === 'string')],
  ['path', filePath],
  ['source', object],
  ['format', (value, name) => object(value, name, formatChecks)],
  ['lines', listOf(integer)],
  ['filters', listOf(text)],
]);

/** Those without which a handler could not say what is wrong. */
const required = new Map([
  ['evaluate', ['expression']],
  ['setExpression', ['expression', 'value']],
  ['setVariable', ['variablesReference', 'name', 'value']],
  ['variables', ['variablesReference']],
  ['scopes', ['frameId']],
  ['completions', ['text']],
  ['readMemory', ['memoryReference', 'count']],
  ['disassemble', ['memoryReference', 'instructionCount']],
  ['sharpstep/symbolsOfFile', ['path']],
]);

export function checkedArguments(command: string, given: unknown): unknown {
  if (nestsTooDeeply(given)) throw argumentsTooDeep(limits.messageDepth);
  // A configuration has checks of its own, and gives `null` a meaning.
  if (command === 'launch' || command === 'attach') return given;
  // Some clients send no arguments, or null, where there are none to give.
  const args = object(given ?? {}, 'arguments');
  const missing = required.get(command)?.find((name) => args[name] === undefined);
  if (missing) throw badArgument(missing, 'given');
  if (command === 'completions') typed(args.text, 'text');
  return args;
}
