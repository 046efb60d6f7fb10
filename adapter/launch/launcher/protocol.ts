/** The frames of the launcher's control channel. native/launcher/protocol.h is the other half, and describes them. */
import type { Environment } from '../environment';

export const orders = {
  launch: 'L',
  hold: 'H',
  go: 'G',
  input: 'I',
  flush: 'F',
  kill: 'K',
  release: 'R',
  stay: 'S',
} as const;

export const reports = {
  environment: 'V',
  started: 'P',
  runtimeReady: 'R',
  stdout: '1',
  stderr: '2',
  flushed: 'F',
  exited: 'X',
  signalled: 'S',
  error: 'E',
} as const;

export interface Frame {
  kind: string;
  payload: Buffer;
}

export interface Command {
  /** The executable's full path, then its arguments. */
  argv: readonly string[];
  cwd: string;
  env: Environment;
  /** Keep the runtime from running managed code until `go`. */
  holdRuntime: boolean;
  /** When the process ends, end all that it started. */
  endDescendants: boolean;
  /** With `endDescendants`: end them only if the process is killed. */
  leavesServers?: boolean;
}

const headerSize = 5;

export function encodeFrame(kind: string, text = ''): Buffer {
  const payload = Buffer.from(text);
  const header = Buffer.alloc(headerSize, kind);
  header.writeUInt32LE(payload.length, 1);
  return Buffer.concat([header, payload]);
}

export function encodeCommand(command: Command, temporaryFolder: string): string {
  const variables = Object.entries(command.env).map(([name, value]) => `${name}=${value}`);
  const flags = [
    Number(command.holdRuntime),
    command.endDescendants && command.leavesServers ? 2 : Number(command.endDescendants),
  ];
  const fields = [...flags, command.cwd, temporaryFolder, command.argv.length, ...command.argv, ...variables];
  return fields.map((field) => `${field}\0`).join('');
}

/** Puts frames together from reads that end anywhere. */
export class FrameReader {
  private pending: Buffer = Buffer.alloc(0);

  *read(chunk: Buffer): Generator<Frame> {
    this.pending = Buffer.concat([this.pending, chunk]);
    while (this.pending.length >= headerSize) {
      const end = headerSize + this.pending.readUInt32LE(1);
      if (this.pending.length < end) return;
      const frame = { kind: this.pending.toString('latin1', 0, 1), payload: this.pending.subarray(headerSize, end) };
      this.pending = this.pending.subarray(end);
      yield frame;
    }
  }
}
