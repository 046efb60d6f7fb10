import { Access, advapi32, resultOf, withHandle, withProcess } from './win32';

const Token = { query: 8, user: 1, size: 128, sid: 16 };

/** The SID, which follows the TOKEN_USER structure. */
function userOf(pid: number): Buffer | undefined {
  const token = withProcess(pid, Access.query, (process) => resultOf(advapi32.OpenProcessToken, process, Token.query));
  return withHandle(token ?? 0, (handle) => {
    const user = Buffer.alloc(Token.size);
    return resultOf(advapi32.GetTokenInformation, handle, Token.user, user, user.length)
      ? user.subarray(Token.sid)
      : undefined;
  });
}

export function belongsToThisUser(pid: number): boolean {
  const [own, other] = [userOf(process.pid), userOf(pid)];
  return own !== undefined && other !== undefined && own.equals(other);
}
