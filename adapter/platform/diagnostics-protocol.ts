// The runtime's diagnostics protocol. A message has a header with its size, a command set and a command.
const magic = Buffer.from('DOTNET_IPC_V1\0');
export const Header = { size: 20, length: 14, set: 16, command: 17 };
const commands = { writeDump: [1, 3], attachProfiler: [3, 1], resumeRuntime: [4, 1] } as const;

export const numbers = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

export const text = (value: string): Buffer =>
  Buffer.concat([numbers(value.length + 1), Buffer.from(`${value}\0`, 'utf16le')]);

/** Gives the answer, or as much of it as came before the runtime hung up. */
export async function ask(address: string, command: keyof typeof commands, ...payload: Buffer[]): Promise<Buffer> {
  const message = Buffer.concat([magic, Buffer.from([0, 0, ...commands[command], 0, 0]), ...payload]);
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
