import { readFileSync } from 'node:fs';
import path from 'node:path';
import { buildFailed, projectUnreadable } from '../../errors/projects';
import type { EnvironmentChanges } from '../environment';
import type { Launchers } from '../launcher/launchers';
import { Lines } from '../lines';
import { runTool } from '../tool';

export const propertyNames = [
  'TargetFramework',
  'TargetFrameworks',
  'TargetFrameworkIdentifier',
  'TargetPath',
  'RunCommand',
  'RunArguments',
  'RunWorkingDirectory',
  'DOTNET_HOST_PATH',
  'NETCoreSdkVersion',
  'ProjectDepsFilePath',
  'ProjectAssetsFile',
  'IsTestProject',
  'IsTestingPlatformApplication',
  'EnableNUnitRunner',
  'TestingPlatformCommandLineArguments',
  'TestingPlatformDotnetTestSupport',
  'RunSettingsFilePath',
  'VSTestSetting',
  'VSTestTestCaseFilter',
  'MSBuildToolsPath',
  'MSBuildProjectDefaultTargets',
] as const;

export type Properties = Record<(typeof propertyNames)[number], string>;

/** The terminal logger redraws lines in place, and the first-run banner would precede the JSON. */
const plainOutput = { MSBUILDTERMINALLOGGER: 'off', DOTNET_NOLOGO: '1' };
const shownLines = 20;

export const isSingleFile = (project: string): boolean => /\.cs$/i.test(project);

/** Runs MSBuild on one project. It runs in the project's folder, where global.json chooses its version. */
export class MSBuild {
  constructor(
    private readonly dotnet: string,
    private readonly project: string,
    private readonly launchers: Launchers,
    /** Gets what a build prints, and what an evaluation does that fails. */
    private readonly onLine: (line: string) => void,
  ) {}

  /** Evaluates the project, and runs no target but one that `options` name. */
  async properties(options: string[], more: string[] = []): Promise<Properties> {
    const { succeeded, lines } = await this.run([...options, '--no-restore', askingFor(more)]);
    const json = lines.slice(lines.indexOf('{'), lines.lastIndexOf('}') + 1).join('\n');
    if (succeeded && json) return propertiesIn(json);
    for (const line of lines) this.onLine(line);
    throw projectUnreadable(this.project, errorsIn(lines));
  }

  async build(options: string[], variables?: EnvironmentChanges): Promise<void> {
    const { succeeded, lines } = await this.run(options, this.onLine, variables);
    if (!succeeded) throw buildFailed(this.project, errorsIn(lines));
  }

  /** Gives the properties as the build has left them. With no file for them, MSBuild would print nothing else. */
  async buildAndAsk(
    options: string[],
    more: string[],
    file: string,
    variables?: EnvironmentChanges,
  ): Promise<Properties> {
    // MSBuild would split a path at a comma. For a single file the SDK reads the option, and keeps any quotes.
    const option = `-getResultOutputFile:${isSingleFile(this.project) ? file : `"${file}"`}`;
    await this.build([...options, askingFor(more), option], variables);
    return propertiesIn(readFileSync(file, 'utf8'));
  }

  private async run(
    args: string[],
    onLine?: (line: string) => void,
    variables?: EnvironmentChanges,
  ): Promise<{ succeeded: boolean; lines: string[] }> {
    const lines: string[] = [];
    const output = new Lines((line) => {
      lines.push(line);
      onLine?.(line);
    });
    const tool = {
      argv: [this.dotnet, 'build', this.project, ...args],
      cwd: path.dirname(this.project),
      env: { ...plainOutput, ...variables },
      leavesServers: true,
    };
    const { exitCode } = await runTool(this.launchers, tool, (_, text) => output.add(text));
    output.end();
    return { succeeded: exitCode === 0, lines };
  }
}

function askingFor(more: string[]): string {
  const names = new Map([...more, ...propertyNames].map((name) => [name.toLowerCase(), name]));
  return `-getProperty:${[...names.values()].join()}`;
}

const propertiesIn = (json: string): Properties => (JSON.parse(json) as { Properties: Properties }).Properties;

/** MSBuild prints each error twice, with its project behind it. The word "error" is the same in every language. */
function errorsIn(lines: string[]): string {
  const errors = lines.filter((line) => /(^|: ?)error( \w+)? ?:/.test(line));
  const distinct = [...new Set(errors.map((line) => line.replace(/ \[[^[]*proj(::[^[]*)?\]$/, '').trim()))];
  if (distinct.length === 0) return lines.slice(-shownLines).join('\n').trim();
  const more = distinct.length > shownLines ? [`and ${distinct.length - shownLines} more`] : [];
  return [...distinct.slice(0, shownLines), ...more].join('\n');
}
