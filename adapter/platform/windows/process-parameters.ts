// What a process was started with. Windows keeps that only in the process's own memory, behind its PEB.
import { bytesAt, type ReadMemory, wordIn } from '../memory';
import { memoryOf, ownStringAt, probeOwnMemory } from './memory';
import { Access, kernel32, ntdll, shcore, withProcess } from './win32';

const BasicInformation = { class: 0, size: 48, peb: 8 };
const Peb = { parameters: 0x20 };
const Parameters = { size: 0x3f8, commandLine: 0x70, environment: 0x80, environmentSize: 0x3f0 };
const largestEnvironment = 2 ** 24;

function withParameters<T>(pid: number, use: (parameters: Buffer, read: ReadMemory) => T): T | undefined {
  return withProcess(pid, Access.read, (process) => {
    const basic = Buffer.alloc(BasicInformation.size);
    ntdll.NtQueryInformationProcess(process, BasicInformation.class, basic, basic.length, 0);
    const read = memoryOf(process);
    const address = wordIn(bytesAt(read, wordIn(basic, BasicInformation.peb) + Peb.parameters, 8));
    return address === 0 ? undefined : use(bytesAt(read, address, Parameters.size), read);
  });
}

/** Empty if this user may not look into the process. */
export function argumentsOf(pid: number): string[] {
  const line = withParameters(pid, (parameters, read) =>
    bytesAt(read, wordIn(parameters, Parameters.commandLine + 8), parameters.readUInt16LE(Parameters.commandLine)),
  );
  // For an empty line the function would give this process's own name.
  if (!line?.some((byte) => byte !== 0)) return [];
  const count = new Int32Array(1);
  const list = shcore.CommandLineToArgvW(Buffer.concat([line, Buffer.alloc(2)]), count);
  const argv = Array.from({ length: count[0] ?? 0 }, (_, index) =>
    ownStringAt(wordIn(probeOwnMemory(list + 8 * index, 8))),
  );
  kernel32.LocalFree(list);
  return argv;
}

/** Windows compares the names without regard to case. */
class Variables extends Map<string, string> {
  override get(name: string): string | undefined {
    return [...this].find(([each]) => each.toUpperCase() === name.toUpperCase())?.[1];
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}

/** With NULs between the entries. Two end the block. */
function environmentBlockIn(parameters: Buffer, read: ReadMemory): string {
  const size = Math.min(wordIn(parameters, Parameters.environmentSize), largestEnvironment);
  const [block = ''] = bytesAt(read, wordIn(parameters, Parameters.environment), size)
    .toString('utf16le')
    .split('\0\0');
  return block;
}

export function environmentOf(pid: number): ReadonlyMap<string, string> | undefined {
  return withParameters(pid, (parameters, read) => {
    // A name that starts with `=` keeps the working folder of a drive.
    const entries = environmentBlockIn(parameters, read).matchAll(/(?<=^|\0)([^=\0]+)=([^\0]*)/g);
    return new Variables([...entries].map(([, name = '', value = '']) => [name, value]));
  });
}

/** The process must not be using its variables, as while its runtime is held at the start. */
export function removeVariable(pid: number, name: string): void {
  withParameters(pid, (parameters, read) => {
    const kept = environmentBlockIn(parameters, read)
      .split('\0')
      .filter((entry) => !entry.startsWith(`${name}=`));
    const block = Buffer.from(`${kept.join('\0')}\0\0`, 'utf16le');
    withProcess(pid, Access.write, (process) =>
      kernel32.WriteProcessMemory(process, wordIn(parameters, Parameters.environment), block, block.length, 0),
    );
  });
}
