import { existsSync } from 'node:fs';
import path from 'node:path';
import { asFailure } from '../errors/failure';
import {
  dotnetBroken,
  launcherUnusable,
  noSdk,
  noSupportedRuntime,
  runtimeNewer,
  runtimeOutOfRange,
} from '../errors/installation';
import { debuggingLibraryUnusable } from '../errors/runtime';
import { platform, requireAddon, requireSupportedPlatform } from '../platform';
import { knownVersions } from '../runtime/assumption';
import { RuntimeProfile } from '../runtime/profile';
import { findDotnet } from './dotnet';
import { Launchers } from './launcher/launchers';
import { runTool } from './tool';

export interface Finding {
  subject: string;
  verdict: 'ok' | 'warning' | 'problem';
  text: string;
}

interface Installed {
  version: string;
  major: number;
  folder: string;
}

export interface Installation {
  findings: Finding[];
  /** The runtimes that can be debugged. */
  runtimes: Installed[];
}

const supported = { oldest: Math.min(...knownVersions), newest: Math.max(...knownVersions) };

/** Tries each thing that a launch relies on, in the way that a launch uses it. What rests on a failed one is left out. */
export async function examineInstallation(): Promise<Installation> {
  const findings: Finding[] = [];
  let runtimes: Installed[] = [];
  const check = async (subject: string, describe: () => string | Promise<string>): Promise<boolean> => {
    try {
      findings.push({ subject, verdict: 'ok', text: await describe() });
      return true;
    } catch (error) {
      findings.push({ subject, verdict: 'problem', text: asFailure(error).message });
      return false;
    }
  };

  if (!(await check('System', describeSystem))) return { findings, runtimes };
  await check('Addon', describeAddon);
  if (!(await check('Launcher', describeLauncher)) || !(await check('dotnet', findDotnet)))
    return { findings, runtimes };
  await check('SDK', describeSdks);
  await check('Runtimes', async () => describeRuntimes((runtimes = await installed('--list-runtimes'))));
  const flaws = runtimes.map(flawOf);
  const warnings = runtimes.flatMap(({ version, major }, index): Finding[] => {
    const { isNewer, newestKnown } = new RuntimeProfile(major);
    const text = flaws[index] ?? (isNewer ? runtimeNewer(version, newestKnown) : undefined);
    return text ? [{ subject: 'Runtimes', verdict: 'warning', text }] : [];
  });
  return { findings: [...findings, ...warnings], runtimes: runtimes.filter((_, index) => !flaws[index]) };
}

function describeSystem(): string {
  requireSupportedPlatform();
  return `${platform.describe()}, Node.js ${process.versions.node}`;
}

function describeAddon(): string {
  requireAddon();
  return 'loads';
}

async function describeLauncher(): Promise<string> {
  const outcome = await run(...platform.launcher.trivialCommand).catch(() => undefined);
  if (!outcome?.succeeded) throw launcherUnusable(platform.launcher.executable);
  return 'starts a process';
}

async function describeSdks(): Promise<string> {
  const sdks = (await installed('--list-sdks')).filter(({ major }) => major >= supported.oldest);
  if (sdks.length === 0) throw noSdk(supported.oldest);
  return versionsOf(sdks);
}

function describeRuntimes(runtimes: Installed[]): string {
  if (!runtimes.some(({ major }) => major >= supported.oldest)) throw noSupportedRuntime(supported.oldest);
  return versionsOf(runtimes);
}

const versionsOf = (all: Installed[]): string => all.map(({ version }) => version).join(', ');

/** Why it cannot be debugged. */
function flawOf({ version, major, folder }: Installed): string | undefined {
  const { oldest, newest } = supported;
  if (major < oldest) return runtimeOutOfRange(version, oldest, newest);
  // Slimmed-down container images leave them out.
  const { debugging, dataAccess } = platform.runtimes.libraries;
  const missing = [debugging, dataAccess].map((name) => path.join(folder, name)).find((file) => !existsSync(file));
  return missing && debuggingLibraryUnusable(missing, 'it is missing').message;
}

async function installed(option: '--list-sdks' | '--list-runtimes'): Promise<Installed[]> {
  const dotnet = findDotnet();
  const { succeeded, printed } = await run(dotnet, option);
  if (!succeeded) throw dotnetBroken(dotnet, printed);
  return [...printed.matchAll(/^(?:Microsoft\.NETCore\.App )?(\d\S*) \[(.*)\]\r?$/gm)].map(
    ([, version = '', parent = '']) => ({
      version,
      major: Number.parseInt(version),
      folder: path.join(parent, version),
    }),
  );
}

async function run(...argv: string[]): Promise<{ succeeded: boolean; printed: string }> {
  let printed = '';
  const { exitCode } = await runTool(new Launchers(), { argv, cwd: '/' }, (_, text) => (printed += text));
  return { succeeded: exitCode === 0, printed };
}
