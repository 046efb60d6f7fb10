#include "child.h"

#include <array>
#include <optional>
#include <vector>

#include "pipes.h"
#include "text.h"

namespace launcher {

namespace {

// In milliseconds.
constexpr int descendantsLimit = 2000;
constexpr int pollInterval = 5;

// Gives the program's end, which is an ordinary one: programs expect no overlapped I/O on their standard streams.
Handle openStream(Handle& own, const wchar_t* purpose, bool isInput) {
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  const std::wstring name = L"\\\\.\\pipe\\sharpstep-" + std::to_wstring(GetCurrentProcessId()) + L"-" +
                            std::to_wstring(now.QuadPart) + L"-" + purpose;
  own = createPrivatePipe(name, isInput ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND);
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  const DWORD access = isInput ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  return checked(CreateFileW(name.c_str(), access, 0, &inheritable, OPEN_EXISTING, 0, nullptr), "open a pipe");
}

// Whatever else the launcher has inherited from the editor is none of the program's business.
class InheritedHandles {
 public:
  explicit InheritedHandles(std::array<HANDLE, 3> handles) : handles_(handles) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    storage_.resize(size);
    if (!InitializeProcThreadAttributeList(list(), 1, 0, &size) ||
        !UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(), sizeof handles_,
                                   nullptr, nullptr)) {
      fail("pass the program its streams");
    }
  }
  ~InheritedHandles() { DeleteProcThreadAttributeList(list()); }

  LPPROC_THREAD_ATTRIBUTE_LIST list() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data()); }

 private:
  std::array<HANDLE, 3> handles_;
  std::vector<char> storage_;
};

}  // namespace

Child::Child(const Command& command, bool ownStreams)
    : leavesServers_(command.leavesServers), job_(checked(CreateJobObjectW(nullptr, nullptr), "create a job")) {
  limitJob(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
           (command.endDescendants ? JOB_OBJECT_LIMIT_BREAKAWAY_OK : JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK));

  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = ownStreams ? sizeof startup : sizeof startup.StartupInfo;
  std::array<Handle, 3> streams;
  std::optional<InheritedHandles> inherited;
  if (ownStreams) {
    streams = {openStream(input, L"in", true), openStream(output, L"out", false), openStream(errors, L"err", false)};
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = streams[0].get();
    startup.StartupInfo.hStdOutput = streams[1].get();
    startup.StartupInfo.hStdError = streams[2].get();
    startup.lpAttributeList =
        inherited.emplace(std::array{streams[0].get(), streams[1].get(), streams[2].get()}).list();
  }

  std::wstring commandLine = commandLineOf(command.arguments);
  std::wstring environment = environmentBlockOf(command.environment);
  const DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | (ownStreams ? EXTENDED_STARTUPINFO_PRESENT : 0);
  PROCESS_INFORMATION created{};
  if (!CreateProcessW(widen(command.arguments[0]).c_str(), commandLine.data(), nullptr, nullptr, TRUE, flags,
                      environment.data(), widen(command.workingFolder).c_str(), &startup.StartupInfo, &created)) {
    fail("run " + command.arguments[0]);
  }
  process_ = Handle(created.hProcess);
  thread_ = Handle(created.hThread);
  if (!AssignProcessToJobObject(job_.get(), process_.get())) {
    const DWORD error = GetLastError();
    kill();
    SetLastError(error);
    fail("put the program into a job");
  }
}

void Child::limitJob(DWORD flags) const {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags;
  if (!SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
    fail("set up a job");
  }
}

void Child::execute() const { ResumeThread(thread_.get()); }

void Child::kill() {
  leavesServers_ = false;
  TerminateProcess(process_.get(), killedCode);
}

void Child::release() const { limitJob(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK); }

void Child::finish() const {
  if (leavesServers_) return release();
  TerminateJobObject(job_.get(), killedCode);
  for (int waited = 0; waited < descendantsLimit; waited += pollInterval) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job{};
    QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &job, sizeof job, nullptr);
    if (job.ActiveProcesses == 0) return;
    Sleep(pollInterval);
  }
}

}  // namespace launcher
