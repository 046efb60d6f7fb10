import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import * as errors from '../../errors/configuration';
import { splitCommandLine } from '../command-line';
import type { Environment } from '../environment';
import { lineAt, readTextFile } from './text-file';

/** What counts of a profile in launchSettings.json. */
export interface LaunchProfile {
  name: string;
  env: Environment;
  args: string[];
  launchBrowser: boolean;
  /** The page for the browser: a URL, or a path under the address that the program listens on. */
  launchUrl: string | undefined;
}

/** The profile of this name, or without one the first that runs the project itself. */
export function readLaunchProfile(
  file: string,
  name: string | undefined,
  warn: (message: string) => void,
): LaunchProfile | undefined {
  const settings = new SettingsFile(file, warn);
  const profiles = settings.profiles();
  const names = [...profiles.keys()];
  const chosen = name === undefined ? settings.projectProfileNames()[0] : findName(names, name);
  if (chosen !== undefined) return settings.profile(chosen, profiles.get(chosen));
  if (name !== undefined) throw errors.profileMissing(name, file, names);
  warn(errors.noProjectProfileWarning(file));
  return undefined;
}

/** The names of the profiles that run the project itself. */
export function listProjectProfiles(file: string): string[] {
  return new SettingsFile(file, () => undefined).projectProfileNames();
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
    const problems: ParseError[] = [];
    this.root = parseTree(this.text, problems, { allowTrailingComma: true, allowEmptyContent: true });
    const [problem] = problems;
    if (problem) {
      const words = printParseErrorCode(problem.error).replace(/(?<=.)[A-Z]/g, ' $&');
      throw errors.malformedJson(this.placeOf(problem), words.toLowerCase());
    }
  }

  profiles(): Map<string, Node> {
    return this.members(this.member(this.root, 'profiles'), '"profiles"');
  }

  projectProfileNames(): string[] {
    return [...this.profiles()]
      .filter(([, profile]) => this.textOf(profile, 'commandName')?.trim().toLowerCase() === 'project')
      .map(([name]) => name);
  }

  profile(name: string, profile: Node | undefined): LaunchProfile {
    const url = this.textOf(profile, 'applicationUrl');
    const variables = [...this.members(this.member(profile, 'environmentVariables'), '"environmentVariables"')];
    const env = Object.fromEntries(variables.map(([variable, node]) => [variable, this.scalar(node, variable)]));

    const commandLine = this.member(profile, 'commandLineArgs');
    const source = commandLine && errors.atLine(this.placeOf(commandLine), '"commandLineArgs"');
    const args = source ? splitCommandLine(this.scalar(commandLine, 'commandLineArgs'), source) : [];
    return {
      name,
      env: url ? { ASPNETCORE_URLS: url, ...env } : env,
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

  /** A number or a truth value counts as it is spelled, so that 1.10 stays 1.10. */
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
