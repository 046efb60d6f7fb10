/** What `dotnet test` would take from a project: the runner, and the settings and options that say which tests may run. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { notATestProject } from '../../errors/test-runs';
import { splitCommandLine } from '../command-line';
import { isFile, resolvePath } from '../files';
import { isTrue, type BuiltProject } from '../projects/build';
import { runCommandOf } from '../projects/run-command';
import { readJsonFile } from '../settings/json-file';
import { allOf, parseFilter, type TestFilter } from './filter';
import { requireReadable } from './nunit';
import { RunSettings } from './run-settings';
import type { Runner, TestRun } from './test-run';
import { TestingPlatform } from './testing-platform';
import { VSTest } from './vstest';
import { Xunit3 } from './xunit3';

export class TestProject {
  readonly settings: RunSettings | undefined;
  private readonly dependencies: string;
  private readonly isForVSTest: boolean;

  constructor(private readonly built: BuiltProject) {
    const { ProjectDepsFilePath: deps, VSTestSetting, RunSettingsFilePath } = built.properties;
    this.dependencies = isFile(deps) ? readFileSync(deps, 'utf8').toLowerCase() : '';
    this.isForVSTest =
      this.uses('Microsoft.TestPlatform.TestHost') && !(this.isPlatformProgram && this.isPlatformChosen);
    const file = this.isForVSTest && (VSTestSetting || RunSettingsFilePath).trim();
    const key = VSTestSetting ? 'VSTestSetting' : 'RunSettingsFilePath';
    this.settings = file ? RunSettings.read(resolvePath(path.dirname(built.file), file), key) : undefined;
  }

  get hasRunner(): boolean {
    return this.isXunit3 || this.isPlatformProgram || this.isForVSTest;
  }

  get isNUnit(): boolean {
    return this.uses('NUnit3TestAdapter');
  }

  get echoesOutput(): boolean {
    return this.isNUnit || this.uses('TUnit.Engine');
  }

  private uses(assembly: string): boolean {
    return this.dependencies.includes(`"${assembly.toLowerCase()}`);
  }

  /** `--filter` narrows the filter of the settings, and replaces the project's property. */
  filterWith(own: TestFilter | undefined): TestFilter | undefined {
    const ofProperty = this.isForVSTest ? this.built.properties.VSTestTestCaseFilter.trim() : '';
    const filter = allOf(this.settings?.filter, own ?? parseFilter(ofProperty));
    if (this.isNUnit) requireReadable(filter);
    return filter;
  }

  /** Chosen by what the project references, and where that allows two, by which of them its settings are for. */
  runner(run: TestRun): Runner {
    const { TestingPlatformCommandLineArguments: options } = this.built.properties;
    const needsPlatform =
      this.isPlatformProgram && (options.trim() !== '' || (this.isPlatformChosen && this.runArguments.length > 0));
    // Under VSTest its tests would run in a child of the host.
    if (this.isXunit3 && !needsPlatform) return new Xunit3(run);
    if (needsPlatform || (this.isPlatformProgram && !this.settings)) {
      const hasFilterOption = this.uses('MSTest.TestAdapter') || this.uses('Microsoft.Testing.Extensions.VSTestBridge');
      return new TestingPlatform(run, this.runArguments, hasFilterOption);
    }
    if (this.isForVSTest) return new VSTest(run);
    throw notATestProject(this.built.file);
  }

  private get isXunit3(): boolean {
    return this.uses('xunit.v3.runner.inproc.console');
  }

  /** NUnit's adapter 5 leaves the platform's own property false. */
  private get isPlatformProgram(): boolean {
    const { IsTestingPlatformApplication, EnableNUnitRunner } = this.built.properties;
    return isTrue(IsTestingPlatformApplication) || isTrue(EnableNUnitRunner);
  }

  private get isPlatformChosen(): boolean {
    const { file, properties } = this.built;
    return (
      isTrue(properties.TestingPlatformDotnetTestSupport) ||
      /^Microsoft\.Testing\.Platform$/i.test(runnerNamedFor(file))
    );
  }

  /** Older versions of the platform, and SDK 8, do not add the platform's options to the project's arguments. */
  private get runArguments(): string[] {
    const { RunArguments, TestingPlatformCommandLineArguments: options } = this.built.properties;
    const missing = RunArguments.includes(options.trim()) ? '' : options;
    return [...runCommandOf(this.built, {}).args, ...splitCommandLine(missing, 'TestingPlatformCommandLineArguments')];
  }
}

/** By the nearest global.json above a file. */
function runnerNamedFor(file: string): string {
  const folder = path.dirname(file);
  if (folder === file) return '';
  const globalJson = path.join(folder, 'global.json');
  if (!isFile(globalJson)) return runnerNamedFor(folder);
  return (readJsonFile(globalJson, 'project') as { test?: { runner?: string } } | null)?.test?.runner ?? '';
}
