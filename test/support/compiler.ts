// Runs the SDK's compilers without MSBuild, through a compiler server that belongs to this process alone.
import { once } from 'node:events';
import { connect } from 'node:net';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { platform } from '../../adapter/platform';
import { compilerDirectory as roslyn, executable, sdkRoot } from './dotnet';
import { temporaryDirectory } from './paths';
import { isOn } from './platforms';
import { eventually, findProcess, isRunning, kill } from './processes';

const muxer = path.join(sdkRoot, executable('dotnet'));
const environment = () => ({ ...process.env, DOTNET_ROOT: sdkRoot, DOTNET_EnableDiagnostics: '0' });

// Roslyn puts the socket in /tmp whatever TMPDIR says.
const socketOf = (pipeName: string) => path.join('/tmp', pipeName);

async function isListening(pipeName: string): Promise<boolean> {
  if (!isOn('win32')) return fs.existsSync(socketOf(pipeName));
  const socket = connect(`\\\\.\\pipe\\${pipeName}`);
  const hasConnected = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return hasConnected;
}

let server: { process: ChildProcess; pipeName: string; isUp: Promise<boolean> } | undefined;

function startServer(): NonNullable<typeof server> {
  const pipeName = `sharpstep-${randomUUID()}`;
  const appHost = path.join(roslyn, 'VBCSCompiler');
  const [command, ...args] = fs.existsSync(executable(appHost)) ? [executable(appHost)] : [muxer, `${appHost}.dll`];
  const child = spawn(command, [...args, `-pipename:${pipeName}`], { stdio: 'ignore', env: environment() });
  child.unref();
  return { process: child, pipeName, isUp: eventually(() => isListening(pipeName)) };
}

/** The compiler would start a server of its own if it found none, and nothing would end that one. */
async function listeningServer(): Promise<string> {
  if (server?.process.exitCode !== null) server = startServer();
  const { pipeName, isUp } = server;
  if (!(await isUp)) throw new Error('No compiler server came up.');
  return pipeName;
}

function endServer(pid: number | undefined, pipeName: string): void {
  const running = pid === undefined ? undefined : findProcess(pid);
  if (running) kill([running]);
  // On Windows the analyzers that it has loaded cannot be removed until it has ended.
  while (running && isOn('win32') && isRunning(running));
  fs.rmSync(socketOf(pipeName), { force: true });
}

export function endCompilerServer(): void {
  if (server) endServer(server.process.pid, server.pipeName);
  server = undefined;
}

/** The compiler server that MSBuild has started with this `SharedCompilationId`. */
export const serverOfBuilds = (pipeName: string): number | undefined =>
  platform.processes.all().find(({ argv }) => argv.includes(`-pipename:${pipeName}`))?.pid;

export const endServerOfBuilds = (pipeName: string): void => endServer(serverOfBuilds(pipeName), pipeName);

const quoted = (argument: string) =>
  /\s/.test(argument) && !argument.includes('"') ? argument.replace(/^(\/\w+:)?(.*?)(\\*)$/s, '$1"$2"$3') : argument;

export async function runCompiler(args: string[], compiler: 'csc' | 'vbc' = 'csc'): Promise<void> {
  const shared = `/shared:${await listeningServer()}`;
  // The references alone can be more than a command line may have on Windows.
  const responseFile = path.join(temporaryDirectory(), 'arguments.rsp');
  fs.writeFileSync(responseFile, args.map(quoted).join('\n'));
  try {
    await promisify(execFile)(
      muxer,
      [path.join(roslyn, `${compiler}.dll`), shared, '/nologo', '/noconfig', `@${responseFile}`],
      {
        env: environment(),
      },
    );
  } catch (error) {
    const { stdout, stderr } = error as { stdout?: string; stderr?: string };
    // eslint-disable-next-line preserve-caught-error -- the cause would print the command's hundreds of references
    throw new Error(`The fixture does not compile:\n${stdout}${stderr}`);
  }
}
