import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Configuration } from '../../adapter/client/protocol';
import { EditableProject } from './editing';
import { temporaryDirectory } from './paths';

export const classWith = (name: string, value: string | number): string =>
  `public class ${name} { public const string Value = "${value}"; }\n`;

export const projectWith = (properties: string, rest = ''): string =>
  `<Project><PropertyGroup>${properties}</PropertyGroup>${rest}</Project>`;

/** What the program has printed, by name. Undefined stands for a name that it has not. */
export type Facts = Record<string, string | undefined>;

/** A program and a library, which print what they were built from. They have a cache of their own. */
export class Census extends EditableProject {
  readonly cache = temporaryDirectory();
  /** The adapter's. */
  variables: Record<string, string | undefined> = {};
  keys: Configuration = {};

  constructor() {
    super('Census');
  }

  get records(): string[] {
    const folder = path.join(this.cache, 'sharpstep', 'builds');
    return fs.readdirSync(folder).map((name) => path.join(folder, name));
  }

  /** A file that the build has left. */
  built(project: string, folder: 'bin' | 'obj', name: string): string {
    const [framework] = fs.readdirSync(this.pathOf(`${project}/${folder}/Debug`));
    return path.join(project, folder, 'Debug', framework, name);
  }

  remove(file: string): void {
    fs.rmSync(this.pathOf(file), { recursive: true });
  }

  async run(): Promise<{ facts: Facts; hasBuilt: boolean; console: string }> {
    const adapter = { env: { XDG_CACHE_HOME: this.cache, ...this.variables } };
    const program = await this.start('App', { launch: { noDebug: true, ...this.keys }, adapter });
    assert.equal(await program.runToEnd(), 0, program.output.stderr);
    const { stdout, console } = program.output;
    const facts = Object.fromEntries([...stdout.matchAll(/^(.+?)=(.*)$/gm)].map(([, name, value]) => [name, value]));
    const hasBuilt = /^Building App/m.test(console);
    assert.equal(/^App\.csproj is up to date/m.test(console), !hasBuilt, console);
    return { facts, hasBuilt, console };
  }

  /** The next launch builds and shows these facts, and the one after it shows the same without a build. */
  async buildsOnce(expected: Facts = {}): Promise<void> {
    const { facts, hasBuilt, console } = await this.run();
    assert.deepEqual(facts, JSON.parse(JSON.stringify({ ...facts, ...expected })));
    assert.ok(hasBuilt);
    const again = await this.run();
    assert.deepEqual([again.hasBuilt, again.facts], [false, facts], console + again.console);
  }
}
