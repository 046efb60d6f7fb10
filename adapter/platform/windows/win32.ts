// Win32 functions, called by their addresses.
import { addon, type NativeArgument } from '../addon';
import { wordIn } from '../memory';
import { NativeLibrary } from '../native-library';

type Win32Function = (...args: NativeArgument[]) => number;

/** Each is looked up at its first call. `pointers` names those whose result has 64 bits. */
function library<Name extends string>(file: string, names: Name[], pointers: Name[] = []): Record<Name, Win32Function> {
  const { addressOf } = NativeLibrary.exportsOf(file);
  const bind = (name: Name): Win32Function => {
    const call = pointers.includes(name) ? 'callForAddress' : 'callFunction';
    return (...args) => addon()[call](addressOf(name), ...args);
  };
  return Object.fromEntries(names.map((name) => [name, bind(name)])) as Record<Name, Win32Function>;
}

export const kernel32Exports = NativeLibrary.exportsOf('kernel32.dll');

// prettier-ignore
export const kernel32 = library('kernel32.dll', [
  'CheckRemoteDebuggerPresent', 'CloseHandle', 'CreateRemoteThread', 'GetExitCodeProcess', 'GetProcessTimes',
  'GetThreadDescription', 'GetThreadTimes', 'IsWow64Process', 'K32EnumProcessModules', 'K32GetModuleFileNameExW',
  'LocalFree', 'OpenProcess', 'OpenThread', 'QueryFullProcessImageNameW', 'ReadProcessMemory', 'VirtualQueryEx',
  'VirtualProtect', 'WriteProcessMemory', 'lstrlenW', 'CreateFileW', 'GetNamedPipeServerProcessId', 'WaitNamedPipeW',
  'FlushInstructionCache', 'GetProcessMitigationPolicy', 'VirtualAllocEx', 'VirtualProtectEx',
], ['VirtualAllocEx']);
export const ntdll = library('ntdll.dll', ['NtQueryInformationProcess', 'NtQuerySystemInformation']);
export const advapi32 = library('advapi32.dll', [
  'OpenProcessToken',
  'GetTokenInformation',
  'ConvertStringSecurityDescriptorToSecurityDescriptorW',
  'SetKernelObjectSecurity',
]);
export const iphlpapi = library('iphlpapi.dll', ['GetExtendedTcpTable']);
export const shcore = library('shcore.dll', ['CommandLineToArgvW'], ['CommandLineToArgvW']);

/** Stands for this process wherever a handle is asked for. */
export const currentProcess = -1;

export const Access = { createThread: 0x43a, read: 0x410, write: 0x438, query: 0x1000, queryThread: 0x800 };

/** Gives nothing for a null handle, and closes any other afterwards. */
export function withHandle<T>(handle: number, use: (handle: number) => T): T | undefined {
  if (handle === 0) return undefined;
  try {
    return use(handle);
  } finally {
    kernel32.CloseHandle(handle);
  }
}

/** Nothing if it does not exist, or this user may not have that access. */
export const withProcess = <T>(pid: number, access: number, use: (process: number) => T): T | undefined =>
  withHandle(kernel32.OpenProcess(access, 0, pid), use);

/** For a function whose last parameter takes a result of up to a word. Nothing if it returns FALSE. */
export function resultOf(call: Win32Function, ...args: NativeArgument[]): number | undefined {
  const result = Buffer.alloc(8);
  return call(...args, result) === 0 ? undefined : wordIn(result);
}
