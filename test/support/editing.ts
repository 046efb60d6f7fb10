import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { ChangesReport } from '../../adapter/client/protocol';
import { type DebugOptions, start } from './debug';
import { runtimeEnvironment, runtimeMajor, runtimeRoot, sdkDirectory, sdkRoot } from './dotnet';
import { findMarker, readMarkers } from './markers';
import { repositoryRoot, temporaryDirectory } from './paths';
import type { Program } from './program';
import type { Project } from './projects';

/** The SDK builds for its own runtime or an older one. A newer runtime runs what was built for the SDK's. */
const framework = `net${Math.min(runtimeMajor, Number.parseInt(path.basename(sdkDirectory)))}.0`;

/** The SDK builds, and the runtime under test runs. */
const toolEnvironment = {
  PATH: process.env.PATH,
  ...Object.fromEntries(
    Object.keys(runtimeEnvironment)
      .filter((name) => name !== 'PATH')
      .map((name) => [name, sdkRoot]),
  ),
};
const programEnvironment =
  runtimeRoot === sdkRoot ? {} : { DOTNET_ROOT: runtimeRoot, DOTNET_ROLL_FORWARD: 'LatestMajor' };

/** A copy of a folder of `test/fixtures/hot-reload`, whose files a test can change. Each folder in it is a project. */
export class EditableProject implements Project {
  readonly dll = '';
  readonly directory = fs.realpathSync(temporaryDirectory());

  constructor(readonly name: string) {
    fs.cpSync(path.join(repositoryRoot, 'test', 'fixtures', 'hot-reload', name), this.directory, { recursive: true });
    const properties = `<TargetFramework>${framework}</TargetFramework><ImplicitUsings>enable</ImplicitUsings><UseAppHost>false</UseAppHost>`;
    this.write('Directory.Build.props', `<Project><PropertyGroup>${properties}</PropertyGroup></Project>`);
  }

  get sources(): string[] {
    return fs
      .readdirSync(this.directory, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.cs$/.test(file) && !/(^|[\\/])obj[\\/]/.test(file))
      .map((file) => this.pathOf(file));
  }

  /** As the files are now. */
  get markers() {
    return this.sources.flatMap(readMarkers);
  }

  marker(name: string) {
    return findMarker(this.markers, name);
  }

  pathOf(file: string): string {
    return path.join(this.directory, file);
  }

  read(file: string): string {
    return fs.readFileSync(this.pathOf(file), 'utf8');
  }

  write(file: string, text: string | Buffer): void {
    fs.mkdirSync(path.dirname(this.pathOf(file)), { recursive: true });
    fs.writeFileSync(this.pathOf(file), text);
  }

  /** As from a backup. */
  restore(file: string, text: string | Buffer): void {
    this.write(file, text);
    fs.utimesSync(this.pathOf(file), new Date(2001, 0), new Date(2001, 0));
  }

  /** Replaces a text that stands once in the file. */
  edit(file: string, before: string, after: string): void {
    const parts = this.read(file).split(before);
    assert.equal(parts.length, 2, `${file} has "${before}" ${parts.length - 1} times.`);
    this.write(file, parts.join(after));
  }

  start(project: string, options: DebugOptions = {}): Promise<Program> {
    const env = { ...programEnvironment, ...(options.launch?.env as object) };
    return start(this, {
      ...options,
      launch: { project: this.pathOf(project), ...options.launch, env },
      adapter: { ...options.adapter, env: { ...toolEnvironment, ...options.adapter?.env } },
    });
  }
}

export const applyChanges = (program: Program): Promise<ChangesReport> =>
  program.client.request('sharpstep/applyChanges', {});

/** Fails with the diagnostics unless the changes are applied. */
export async function applied(program: Program): Promise<ChangesReport> {
  const report = await applyChanges(program);
  assert.equal(report.status, 'applied', JSON.stringify(report.diagnostics) + program.client.stderr);
  return report;
}

/** The keys with which a web app takes any free port on loopback. */
export const webLaunch = { args: ['--urls', 'http://127.0.0.1:0'] };

/** Waits until such an app listens, and gives a function for the text of its pages. */
export async function pagesOf(program: Program): Promise<(route: string) => Promise<string>> {
  const url = () => /listening on: (\S+)\s/.exec(program.output.stdout)?.[1];
  await program.waitUntil('the web app', () => url() !== undefined);
  return async (route) => (await fetch(`${url()}${route}`)).text();
}
