/** Has MSBuild describe the projects of a build. adapter/recorder is the other half. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Kind } from './stamps';

/** What MSBuild reads for one project with one set of global properties. Paths are absolute, or empty. */
export interface Description {
  key: string;
  file: string;
  /** False for one that the build only asks about. */
  isBuilt: boolean;
  assembly: string;
  outputFolder: string;
  intermediateFolder: string;
  listOfOutputs: string;
  assetsFile: string;
  sdkFolder: string;
  /** A step whose inputs are unknown. */
  customStep: string | null;
  /** Where something may have come or gone while the build ran. */
  unsettledPath: string | null;
  /** The properties that it reads, any of which the environment can set: in upper case, with spaces between. */
  variables: string;
  imports: string[];
  sources: string[];
  otherFiles: string[];
  /** The assemblies that it refers to by their paths. */
  references: string[];
  /** Content, and the name of each under an output folder. */
  copied: string[];
  copyNames: string[];
  probes: Record<string, Kind>;
  /** The names in each folder that a wildcard searches. */
  folders: Record<string, string[]>;
}

export const recorderFile = path.join(__dirname, 'recorder', 'Sharpstep.Recorder.dll');

/** MSBuild would take these characters for the start of a class name or of parameters. */
export const hasRecorder = (): boolean => !/[;,"]/.test(recorderFile) && existsSync(recorderFile);

export class Recorder {
  readonly option = `-logger:${recorderFile}`;
  readonly variables: Record<string, string>;

  /** Those that are `known` still hold, and are not made again. */
  constructor(
    private readonly folder: string,
    private readonly known: Description[],
  ) {
    this.variables = { SHARPSTEP_RECORDER_FOLDER: folder };
    writeFileSync(path.join(folder, 'known'), known.map(({ key }) => `${key}\n`).join(''));
  }

  /** Throws if there are none. */
  read(): Description[] {
    const failure = path.join(this.folder, 'failure');
    if (existsSync(failure)) throw new Error(readFileSync(failure, 'utf8'));
    const found = JSON.parse(readFileSync(path.join(this.folder, 'projects.json'), 'utf8')) as Description[];
    return found.map((project) => this.known.find(({ key }) => key === project.key) ?? project);
  }
}
