import type { Ending } from './ending';
import { changeEnvironment, type EnvironmentChanges } from './environment';
import type { OutputListener } from './launcher/launcher';
import type { Launchers } from './launcher/launchers';

interface Tool {
  argv: string[];
  cwd: string;
  env?: EnvironmentChanges;
  /** What it has started lives on, unless it is cancelled. */
  leavesServers?: boolean;
}

/** Runs a process that is not debugged, such as a build or a test runner. What it starts ends with it. */
export async function runTool(
  launchers: Launchers,
  { argv, cwd, env, leavesServers }: Tool,
  onOutput: OutputListener,
): Promise<Ending> {
  const launcher = launchers.spawn();
  const command = { argv, cwd, env: changeEnvironment(process.env, env), holdRuntime: false, endDescendants: true };
  await launcher.launch({ ...command, leavesServers }, onOutput);
  return launcher.ended;
}
