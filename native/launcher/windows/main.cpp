// The launcher is the parent of every process that the adapter starts. The adapter cannot be that itself: Node can
// neither create a suspended process nor put one into a job.
//
//   launcher                  takes orders on descriptor 3, and relays the program's streams there
//   launcher --terminal PIPE  takes orders on a named pipe that it creates, and lends the program its own console

#include <array>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "channel.h"
#include "supervisor.h"
#include "text.h"

namespace launcher {
namespace {

constexpr int inheritedChannel = 3;

// A program that is killed leaves the console as it has set it.
class ConsoleModes {
 public:
  ConsoleModes() {
    for (auto& [stream, mode, isSaved] : modes_) isSaved = GetConsoleMode(stream, &mode);
  }
  ~ConsoleModes() {
    for (const auto& [stream, mode, isSaved] : modes_) {
      if (isSaved) SetConsoleMode(stream, mode);
    }
    SetConsoleCP(inputPage_);
    SetConsoleOutputCP(outputPage_);
  }

 private:
  struct Mode {
    HANDLE stream;
    DWORD mode = 0;
    bool isSaved = false;
  };

  std::array<Mode, 2> modes_{{{GetStdHandle(STD_INPUT_HANDLE)}, {GetStdHandle(STD_OUTPUT_HANDLE)}}};
  UINT inputPage_ = GetConsoleCP();
  UINT outputPage_ = GetConsoleOutputCP();
};

// The console sends Ctrl+C and Ctrl+Break to the program as well, and what they mean is for the program to say.
BOOL WINAPI leaveToProgram(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

std::string ownEnvironment() {
  wchar_t* block = GetEnvironmentStringsW();
  const wchar_t* end = block;
  while (*end) end += std::wcslen(end) + 1;
  std::string list = narrow({block, static_cast<size_t>(end - block)});
  FreeEnvironmentStringsW(block);
  return list;
}

int launch(Channel& channel, const Command& command, bool inTerminal) {
  const ConsoleModes modes;
  // A child inherits the wish to ignore Ctrl+C, but not a handler.
  SetConsoleCtrlHandler(nullptr, FALSE);
  SetConsoleCtrlHandler(leaveToProgram, TRUE);
  if (!inTerminal) {
    // The launcher then has a hidden console of its own, which the program shares.
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
  }
  Supervisor supervisor(channel, command, inTerminal);
  const auto code = static_cast<int>(supervisor.run());
  channel.send(Report::Exited, std::to_string(code));
  supervisor.stay();
  return code;
}

// For an attach: the process is not ours, so any next order, and the adapter's end too, only lets its runtime go on.
int hold(Channel& channel, DWORD id) {
  constexpr DWORD access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_DUP_HANDLE;
  const Handle process = checked(OpenProcess(access, FALSE, id), "open the process");
  StartupGate gate(process.get());
  channel.send(Report::Started, std::to_string(id));

  const std::array watched{gate.arrival(), channel.readable()};
  if (WaitForMultipleObjects(2, watched.data(), FALSE, INFINITE) == WAIT_OBJECT_0) {
    gate.acknowledgeArrival();
    channel.send(Report::RuntimeReady);
  }
  channel.await();
  gate.open();
  return EXIT_SUCCESS;
}

int obey(Channel& channel, bool inTerminal) {
  try {
    if (inTerminal) channel.send(Report::Environment, ownEnvironment());
    auto first = channel.await();
    if (first && first->order == Order::Launch) return launch(channel, Command::parse(first->payload), inTerminal);
    if (first && first->order == Order::Hold) return hold(channel, std::stoul(first->payload));
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    channel.send(Report::Error, error.what());
    return EXIT_FAILURE;
  }
}

int serve(Handle pipe, bool inTerminal) {
  Channel channel(std::move(pipe));
  const int status = obey(channel, inTerminal);
  channel.finish();
  return status;
}

}  // namespace
}  // namespace launcher

int main(int argc, char** argv) {
  using namespace launcher;
  try {
    // The name has no backslash, which one shell or another would take for an escape.
    if (argc == 3 && std::string_view(argv[1]) == "--terminal") {
      return serve(Channel::servedAt(L"\\\\.\\pipe\\" + widen(argv[2])), true);
    }
    return serve(Channel::inherited(inheritedChannel), false);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Sharpstep's launcher could not %s\n", error.what());
    return EXIT_FAILURE;
  }
}
