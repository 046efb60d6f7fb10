// The runtime's diagnostics protocol. A message has a header with its size, a command set and a command.
import { resumeFailed } from '../../errors/attach';
import { dumpNotSaved } from '../../errors/dumps';

const magic = Buffer.from('DOTNET_IPC_V1\0');
const Header = { size: 20, length: 14, set: 16, command: 17 };
const Command = { resumeRuntime: [4, 1], writeDump: [1, 3] } as const;
const errorAnswer = 0xff;

export const dumpTypes = ['mini', 'heap', 'triage', 'full'] as const;
export type DumpType = (typeof dumpTypes)[number];

const numbers = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

/** Gives the answer, or as much of it as came before the runtime hung up. */
async function ask(address: string, command: readonly [number, number], ...payload: Buffer[]): Promise<Buffer> {
  const message = Buffer.concat([magic, Buffer.from([0, 0, ...command, 0, 0]), ...payload]);
  message.writeUInt16LE(message.length, Header.length);
  // The engine would otherwise load this at every start.
  const socket = (await import('node:net')).connect(address);
  socket.write(message);
  let answer = Buffer.alloc(0);
  for await (const chunk of socket) {
    answer = Buffer.concat([answer, chunk as Buffer]);
    // On Windows the end of the connection, which follows the answer, is an error.
    if (answer.length >= Header.size && answer.length >= answer.readUInt16LE(Header.length)) break;
  }
  return answer;
}

/** Resumes a runtime that DOTNET_DefaultDiagnosticPortSuspend has suspended at start-up. */
export async function resumeRuntime(pid: number, address: string): Promise<void> {
  await ask(address, Command.resumeRuntime).catch((error: Error) => {
    throw resumeFailed(pid, error.message);
  });
}

/** The runtime's thread for this protocol is native, so it answers during a stop too. */
export async function writeDump(address: string, file: string, type: DumpType): Promise<void> {
  // The runtime takes the name for a template, in which `%p` is the id of the process.
  const name = Buffer.from(`${file.replaceAll('%', '%%')}\0`, 'utf16le');
  const payload = [numbers(name.length / 2), name, numbers(dumpTypes.indexOf(type) + 1, 0)];
  const answer = await ask(address, Command.writeDump, ...payload).catch((error: Error) => {
    throw dumpNotSaved(file, `the runtime's diagnostics port does not answer (${error.message}).`);
  });
  if (answer.length < Header.size + 4) throw dumpNotSaved(file, 'the program ended.');
  const result = answer.readUInt32LE(Header.size);
  if (answer[Header.command] !== errorAnswer && result === 0) return;
  const reason = answer
    .toString('utf16le', Header.size + 8)
    .replace(/\0/g, '')
    .trim();
  throw dumpNotSaved(file, reason || `the runtime refused (0x${result.toString(16)}).`);
}
