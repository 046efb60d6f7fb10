import { badVariableName } from '../errors/configuration';
import { diagnosticsTurnedOff } from '../errors/launch';
import { platform } from '../platform';
import { variableIn } from '../platform/paths';

export type Environment = Readonly<Record<string, string>>;
/** Variables to set, and with `null`, to remove. */
export type EnvironmentChanges = Readonly<Record<string, string | null | undefined>>;

const debuggerSwitches = ['DOTNET_', 'COMPlus_'].flatMap((prefix) => [
  `${prefix}EnableDiagnostics`,
  `${prefix}EnableDiagnostics_Debugger`,
]);

/** By this system's rule for the case of names. */
export const variable = (variables: EnvironmentChanges, name: string): string | null | undefined =>
  variableIn(variables, name, platform.paths);

/** The name of the variable that turns the runtime's debugger off, if one does. */
export function debuggerTurnedOffBy(variables: EnvironmentChanges): string | undefined {
  return debuggerSwitches.find((name) => /^\s*(0x)?0+\s*$/i.test(variable(variables, name) ?? ''));
}

/** The later layer wins, also where it spells a name in another case and the system ignores that. */
export function mergeVariables(...layers: (EnvironmentChanges | null | undefined)[]): EnvironmentChanges {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(new Map(entries.map((entry) => [platform.paths.foldCase(entry[0]), entry])).values());
}

export function changeEnvironment(base: EnvironmentChanges, changes: EnvironmentChanges = {}): Environment {
  const badName = Object.keys(changes).find((name) => !/^[^=\0]+$/.test(name));
  if (badName !== undefined) throw badVariableName(badName);
  // An editor built on Electron sets this for the adapter, and it would turn any Electron program below into Node.
  const variables = Object.entries(mergeVariables(base, { ELECTRON_RUN_AS_NODE: null }, changes));
  return Object.fromEntries(variables.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/**
 * Container images often turn diagnostics off for everything, so an inherited switch is dropped. One in the
 * configuration is an error.
 */
export function debuggableEnvironment(base: EnvironmentChanges, changes: EnvironmentChanges): Environment {
  const explicit = debuggerTurnedOffBy(changes);
  if (explicit) throw diagnosticsTurnedOff(explicit);
  return changeEnvironment(
    mergeVariables(base, Object.fromEntries(debuggerSwitches.map((name) => [name, null]))),
    changes,
  );
}

/** Reads `NAME=value` entries that each end in a NUL, as the kernel keeps them. */
export function parseEnvironment(block: string): Environment {
  const entries = block.split('\0').filter((entry) => entry.indexOf('=') > 0);
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}

/** Replaces each `%NAME%` as .NET does: one that is not set stays, and its second `%` may open the next name. */
export function expandVariables(text: string, variables: EnvironmentChanges = process.env): string {
  const [first = '', ...parts] = text.split('%');
  let expanded = first;
  for (let name = parts.shift(); name !== undefined; name = parts.shift()) {
    const value = parts.length > 0 ? variable(variables, name) : undefined;
    expanded += typeof value === 'string' ? value + (parts.shift() ?? '') : `%${name}`;
  }
  return expanded;
}
