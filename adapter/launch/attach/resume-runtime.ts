import { once } from 'node:events';
import { connect } from 'node:net';
import { resumeFailed } from '../../errors/attach';

/** A bare header of the diagnostics protocol: its name, its size, the process commands (4), and ResumeRuntime (1). */
const resumeCommand = Buffer.concat([Buffer.from('DOTNET_IPC_V1\0'), Buffer.from([20, 0, 4, 1, 0, 0])]);

/** Resumes a runtime that DOTNET_DefaultDiagnosticPortSuspend has suspended at start-up. */
export async function resumeRuntime(pid: number, socketPath: string): Promise<void> {
  const socket = connect(socketPath);
  try {
    socket.write(resumeCommand);
    // On Windows the end of the connection, which follows the answer, is an error.
    await Promise.race([once(socket, 'data'), once(socket, 'end')]);
  } catch (error) {
    throw resumeFailed(pid, (error as Error).message);
  } finally {
    socket.destroy();
  }
}
