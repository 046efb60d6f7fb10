import type { Node } from 'jsonc-parser';
import * as errors from '../../errors/configuration';
import { splitCommandLine } from '../command-line';
import { expandVariables, type Environment } from '../environment';
import { parseJson } from './json-file';
import { lineAt, readTextFile } from './text-file';

/** The parts of a profile in launchSettings.json that Sharpstep uses. */
export interface LaunchProfile {
  name: string;
  file: string;
  /** What an `Executable` profile runs in place of the project. */
  executablePath: string | undefined;
  workingDirectory: string | undefined;
  env: Environment;
  args: string[];
  launchBrowser: boolean;
  /** The page for the browser: a URL, or a path under the address that the program listens on. */
  launchUrl: string | undefined;
}

/** The values of `commandName` that mean something outside Visual Studio. */
export const profileKinds = ['Project', 'Executable'] as const;
export type ProfileKind = (typeof profileKinds)[number];

/** The profile of this name, or without one the first of these kinds. */
export function readLaunchProfile(
  file: string,
  name: string | undefined,
  warn: (message: string) => void,
  kinds: readonly ProfileKind[] = profileKinds,
): LaunchProfile | undefined {
  const settings = new SettingsFile(file, warn);
  const profiles = settings.profiles();
  const names = [...profiles.keys()];
  const chosen = name === undefined ? settings.namesOf(kinds)[0] : findName(names, name);
  if (chosen !== undefined) return settings.profile(chosen, profiles.get(chosen));
  if (name !== undefined) throw errors.profileMissing(name, file, names);
  warn(errors.noUsableProfileWarning(file, kinds));
  return undefined;
}

/** The names of the profiles of these kinds. */
export function listProfiles(file: string, kinds: readonly ProfileKind[] = profileKinds): string[] {
  return new SettingsFile(file, () => undefined).namesOf(kinds);
}

/** The SDK reads these files without regard to case. */
function findName(names: string[], wanted: string): string | undefined {
  return names.includes(wanted) ? wanted : names.find((name) => name.toLowerCase() === wanted.toLowerCase());
}

/** The file as a tree, so that every complaint has its line. */
class SettingsFile {
  readonly root: Node | undefined;
  private readonly text: string;
  private readonly warned = new Set<Node>();

  constructor(
    private readonly file: string,
    private readonly warn: (message: string) => void,
  ) {
    this.text = readTextFile(file, 'launchSettingsFilePath');
    this.root = parseJson(this.text, file, 'Correct it, or set "launchSettingsProfile" to null.');
  }

  profiles(): Map<string, Node> {
    return this.members(this.member(this.root, 'profiles'), '"profiles"');
  }

  namesOf(kinds: readonly ProfileKind[]): string[] {
    return [...this.profiles()]
      .filter(([, profile]) => kinds.some((kind) => this.isOfKind(profile, kind)))
      .map(([name]) => name);
  }

  profile(name: string, profile: Node | undefined): LaunchProfile {
    const url = this.textOf(profile, 'applicationUrl');
    const variables = [...this.members(this.member(profile, 'environmentVariables'), '"environmentVariables"')];
    const env = Object.fromEntries(
      variables.map(([variable, node]) => [variable, expandVariables(this.scalar(node, variable))]),
    );

    const commandLine = this.member(profile, 'commandLineArgs');
    const source = commandLine && errors.atLine(this.placeOf(commandLine), '"commandLineArgs"');
    const args = source ? splitCommandLine(expandVariables(this.scalar(commandLine, 'commandLineArgs')), source) : [];
    const isExecutable = this.isOfKind(profile, 'Executable');
    const executablePath = isExecutable ? this.pathOf(profile, 'executablePath') : undefined;
    if (profile && isExecutable && !executablePath) throw errors.noExecutablePath(this.placeOf(profile), name);
    return {
      name,
      file: this.file,
      executablePath,
      workingDirectory: this.pathOf(profile, 'workingDirectory'),
      env: url && !isExecutable ? { ASPNETCORE_URLS: url, ...env } : env,
      args,
      launchBrowser: this.textOf(profile, 'launchBrowser')?.toLowerCase() === 'true',
      launchUrl: this.textOf(profile, 'launchUrl'),
    };
  }

  members(node: Node | undefined, description: string): Map<string, Node> {
    const members = new Map<string, Node>();
    if (!node || node.type === 'null') return members;
    if (node.type !== 'object') throw errors.wrongSetting(this.placeOf(node), description, 'an object');
    for (const [key, value] of (node.children ?? []).map((property) => property.children ?? [])) {
      if (!key || !value) continue;
      const name = String(key.value);
      if (members.has(name) && !this.warned.has(key)) this.warn(errors.setTwiceWarning(this.placeOf(key), `"${name}"`));
      this.warned.add(key);
      members.set(name, value);
    }
    return members;
  }

  member(node: Node | undefined, name: string): Node | undefined {
    const members = this.members(node, node === this.root ? 'The file' : 'A profile');
    return members.get(findName([...members.keys()], name) ?? name);
  }

  textOf(node: Node | undefined, name: string): string | undefined {
    const member = this.member(node, name);
    return member && this.scalar(member, name);
  }

  private isOfKind(profile: Node | undefined, kind: ProfileKind): boolean {
    return this.textOf(profile, 'commandName')?.trim().toLowerCase() === kind.toLowerCase();
  }

  private pathOf(profile: Node | undefined, name: string): string | undefined {
    return expandVariables(this.textOf(profile, name)?.trim() ?? '') || undefined;
  }

  /** A number or a boolean is taken as written, so that 1.10 stays 1.10. */
  private scalar(node: Node, name: string): string {
    if (node.type === 'null') return '';
    if (node.type === 'number' || node.type === 'boolean')
      return this.text.slice(node.offset, node.offset + node.length);
    if (node.type === 'string' && !String(node.value).includes('\0')) return String(node.value);
    throw errors.wrongSetting(this.placeOf(node), `"${name}"`, 'a string');
  }

  private placeOf({ offset }: { offset: number }): errors.FileLine {
    return { file: this.file, line: lineAt(this.text, offset) };
  }
}
