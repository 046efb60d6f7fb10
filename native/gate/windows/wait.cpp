#include <windows.h>

#include <cstdio>

#include "../gate.h"

namespace gate {

namespace {

HANDLE openPipe(const char* name) {
  char path[96];
  std::snprintf(path, sizeof path, "\\\\.\\pipe\\%s", name);
  constexpr DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS;
  // Other children can take each free instance first.
  for (const ULONGLONG deadline = GetTickCount64() + longestSilence;;) {
    const HANDLE pipe = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, flags, nullptr);
    if (pipe != INVALID_HANDLE_VALUE) return pipe;

    if (GetLastError() != ERROR_PIPE_BUSY || GetTickCount64() > deadline) return nullptr;
    WaitNamedPipeA(path, 1000);
  }
}

// `result` is that of the call that was given `transfer`.
bool completes(HANDLE pipe, BOOL result, OVERLAPPED& transfer) {
  if (!result && GetLastError() != ERROR_IO_PENDING) return false;
  if (WaitForSingleObject(transfer.hEvent, longestSilence) != WAIT_OBJECT_0) CancelIoEx(pipe, &transfer);
  DWORD count = 0;
  return GetOverlappedResult(pipe, &transfer, &count, TRUE) && count > 0;
}

}  // namespace

unsigned long ownPid() { return GetCurrentProcessId(); }

void waitAt(const Adapter& adapter, const char* line, int length) {
  const HANDLE pipe = openPipe(adapter.name);
  if (!pipe) return;
  OVERLAPPED transfer{};
  transfer.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  // Anybody can take the name once the adapter has gone.
  ULONG server = 0;
  if (transfer.hEvent && GetNamedPipeServerProcessId(pipe, &server) && server == adapter.pid &&
      completes(pipe, WriteFile(pipe, line, length, nullptr, &transfer), transfer)) {
    for (char sign; completes(pipe, ReadFile(pipe, &sign, 1, nullptr, &transfer), transfer);) continue;
  }
  if (transfer.hEvent) CloseHandle(transfer.hEvent);
  CloseHandle(pipe);
}

}  // namespace gate
