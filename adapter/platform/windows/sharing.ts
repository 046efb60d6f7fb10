// Node makes a named pipe with the default security, by which everyone may read it, and has no way to change that. But
// the security of any one instance is that of them all.
import type { Sharing } from '../sharing';
import { belongsToThisUser, ownerOfNewObjects } from './users';
import { advapi32, kernel32, resultOf, withHandle } from './win32';

const Rights = { readAttributes: 0x80, changeSecurity: 0x40000 };
/** Without the second of these flags, the pipe's server could act as whoever opens it. */
const Opening = { existing: 3, anonymously: 0x100000 };
const Security = { revision: 1, accessList: 4 };
const patienceMs = 200;

const wide = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

function withPipe<T>(address: string, rights: number, use: (pipe: number) => T): T | undefined {
  const pipe = kernel32.CreateFileW(wide(address), rights, 0, 0, Opening.existing, Opening.anonymously, 0);
  return pipe === -1 || pipe === 0xffffffff ? undefined : withHandle(pipe, use);
}

/** Other machines are refused too, whoever is logged in there. */
function restrictToOwner(address: string): boolean {
  const owner = ownerOfNewObjects();
  const convert = advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW;
  const rules = wide(`D:P(D;;GA;;;NU)(A;;GA;;;${owner})`);
  const descriptor = owner && resultOf((result) => convert(rules, Security.revision, result, 0));
  if (!descriptor) return false;
  try {
    const apply = (pipe: number): number => advapi32.SetKernelObjectSecurity(pipe, Security.accessList, descriptor);
    return Boolean(withPipe(address, Rights.changeSecurity | Rights.readAttributes, apply));
  } finally {
    kernel32.LocalFree(descriptor);
  }
}

export const sharing: Sharing = {
  addressOf: ({ pid, startTime }) => `\\\\.\\pipe\\sharpstep-${pid}-${startTime}`,
  listen: (server, address) => server.listen({ path: address, exclusive: true }).listening && restrictToOwner(address),
  exists: (address) => kernel32.WaitNamedPipeW(wide(address), patienceMs) !== 0,
  isOwn(address) {
    const ofServer = (pipe: number): number | undefined => resultOf(kernel32.GetNamedPipeServerProcessId, pipe);
    const pid = sharing.exists(address) ? withPipe(address, Rights.readAttributes, ofServer) : undefined;
    return pid !== undefined && belongsToThisUser(pid);
  },
};
