// What is asked of a runtime by its diagnostics protocol.
import { resumeFailed } from '../../errors/attach';
import { dumpNotSaved } from '../../errors/dumps';
import { ask, Header, numbers, text } from '../../platform/diagnostics-protocol';

const errorAnswer = 0xff;

export const dumpTypes = ['mini', 'heap', 'triage', 'full'] as const;
export type DumpType = (typeof dumpTypes)[number];

/** Resumes a runtime that DOTNET_DefaultDiagnosticPortSuspend has suspended at start-up. */
export async function resumeRuntime(pid: number, address: string): Promise<void> {
  await ask(address, 'resumeRuntime').catch((error: Error) => {
    throw resumeFailed(pid, error.message);
  });
}

/** The runtime's thread for this protocol is native, so it answers during a stop too. */
export async function writeDump(address: string, file: string, type: DumpType): Promise<void> {
  // The runtime takes the name for a template, in which `%p` is the id of the process.
  const payload = [text(file.replaceAll('%', '%%')), numbers(dumpTypes.indexOf(type) + 1, 0)];
  const answer = await ask(address, 'writeDump', ...payload).catch((error: Error) => {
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
