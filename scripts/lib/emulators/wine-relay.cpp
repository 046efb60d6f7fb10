// Runs the rest of its command line with Windows pipes for its standard streams, and copies them from and to its own.
// Under Wine those may be Unix pipes, which Node refuses.
#include <windows.h>

#include <cstdio>
#include <cwchar>
#include <initializer_list>
#include <thread>

namespace {

void copy(HANDLE from, HANDLE to) {
  char buffer[65536];
  DWORD count = 0;
  while (ReadFile(from, buffer, sizeof buffer, &count, nullptr) && count > 0) {
    for (DWORD done = 0, written = 0; done < count; done += written) {
      if (!WriteFile(to, buffer + done, count - done, &written, nullptr)) return;
    }
  }
}

// Gives the command's end. A console is passed on as it is.
HANDLE relay(DWORD stream, std::thread& copier) {
  const HANDLE own = GetStdHandle(stream);
  DWORD mode = 0;
  if (GetConsoleMode(own, &mode)) return own;
  HANDLE reader, writer;
  CreatePipe(&reader, &writer, nullptr, 0);
  const bool isInput = stream == STD_INPUT_HANDLE;
  SetHandleInformation(isInput ? reader : writer, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  copier = std::thread([=] {
    copy(isInput ? own : reader, isInput ? writer : own);
    CloseHandle(isInput ? writer : reader);
  });
  return isInput ? reader : writer;
}

}  // namespace

int main() {
  // The first word is this program's path, which Wine always quotes.
  wchar_t* command = std::wcschr(GetCommandLineW() + 1, L'"') + 2;
  std::thread input, output, errors;
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = relay(STD_INPUT_HANDLE, input);
  startup.hStdOutput = relay(STD_OUTPUT_HANDLE, output);
  startup.hStdError = relay(STD_ERROR_HANDLE, errors);

  PROCESS_INFORMATION child{};
  DWORD code = 127;
  if (CreateProcessW(nullptr, command, nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child)) {
    if (output.joinable()) CloseHandle(startup.hStdOutput);
    if (errors.joinable()) CloseHandle(startup.hStdError);
    SetConsoleCtrlHandler(nullptr, TRUE);
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
    // A process that the command has left may keep the pipes open.
    for (std::thread* copier : {&output, &errors}) {
      if (copier->joinable()) WaitForSingleObject(pthread_gethandle(copier->native_handle()), 2000);
    }
  } else {
    std::fprintf(stderr, "Wine could not run %ls\n", command);
  }
  TerminateProcess(GetCurrentProcess(), code);
}
