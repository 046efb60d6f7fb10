import path from 'node:path';
import { attempt } from '../../adapter/errors/failure';
import { splitCommandLine } from '../../adapter/launch/command-line';
import { readLaunchConfiguration } from '../../adapter/launch/configuration/read';
import { addressesIn } from '../../adapter/launch/listening';
import { findProject } from '../../adapter/launch/projects/find-project';
import { readSurroundings } from '../../adapter/launch/settings/surroundings';

const system = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';

const detectedUrl = '${auto-detect-url}';

export interface BrowserPlan {
  /** A URL, or a path under the address that the program listens on. */
  page: string;
  /** A browser other than the editor's choice. */
  command?: { file: string; args: string[] };
  isInTerminal: boolean;
}

/** Nothing, where no browser is wanted, or where the configuration is wrong, which the adapter is about to say. */
export function planBrowser(raw: object, folder: string): BrowserPlan | undefined {
  const quiet = (): void => undefined;
  return attempt(() => {
    const configuration = readLaunchConfiguration(raw, quiet);
    const { launchBrowser, project, program, test, pipeTransport, externalConsole, cwd } = configuration;
    if (test || launchBrowser?.enabled === false || (pipeTransport && !launchBrowser)) return undefined;

    const readProfile = () => {
      const home = project ? findProject(path.resolve(folder, project), undefined, 'program') : (program ?? '');
      const here = { ...configuration, cwd: cwd && path.resolve(folder, cwd) };
      return readSurroundings(here, path.resolve(folder, home), quiet).profile;
    };
    const profile = pipeTransport ? undefined : attempt(readProfile);
    if (!launchBrowser && !(profile ? profile.launchBrowser : project)) return undefined;

    const { command: file, args = launchBrowser?.args ?? detectedUrl } = launchBrowser?.[system] ?? {};
    const words = splitCommandLine(args, '"launchBrowser.args"');
    return {
      page: (!file && words.find((word) => word !== detectedUrl)?.replace(detectedUrl, '')) || profile?.launchUrl || '',
      command: file ? { file, args: words } : undefined,
      isInTerminal: configuration.console ? configuration.console !== 'internalConsole' : externalConsole,
    };
  });
}

/** The page to open, if the output says that the program is listening. */
export function pageAfter(output: string, { page }: BrowserPlan): string | undefined {
  const [address] = addressesIn(output);
  return address && URL.canParse(page, address) ? new URL(page, address).href : undefined;
}

export const browserArguments = (args: string[], url: string): string[] =>
  args.map((arg) => arg.replaceAll(detectedUrl, () => url));
