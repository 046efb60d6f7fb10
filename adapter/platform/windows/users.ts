import { Access, advapi32, resultOf, withHandle, withProcess } from './win32';

const Token = { query: 8, size: 128 };
/** The kinds of information about a token, each with the size of the structure that its SID follows. */
const Kinds = { user: { id: 1, size: 16 }, owner: { id: 4, size: 8 } };

function sidOf(pid: number, kind = Kinds.user): Buffer | undefined {
  const token = withProcess(pid, Access.query, (process) => resultOf(advapi32.OpenProcessToken, process, Token.query));
  return withHandle(token ?? 0, (handle) => {
    const user = Buffer.alloc(Token.size);
    return resultOf(advapi32.GetTokenInformation, handle, kind.id, user, user.length)
      ? user.subarray(kind.size)
      : undefined;
  });
}

export function belongsToThisUser(pid: number): boolean {
  const [own, other] = [sidOf(process.pid), sidOf(pid)];
  return own !== undefined && other !== undefined && own.equals(other);
}

/** As text. It is this user, or the administrators for an elevated process, which the same user's others must not command. */
export function ownerOfNewObjects(): string | undefined {
  const sid = sidOf(process.pid, Kinds.owner);
  if (!sid) return undefined;
  const parts = Array.from({ length: sid.readUInt8(1) }, (_, index) => sid.readUInt32LE(8 + 4 * index));
  return ['S', sid.readUInt8(0), sid.readUIntBE(2, 6), ...parts].join('-');
}
