// The launcher is the parent of every process that the adapter starts. The adapter cannot be that itself: it could not
// hold a child before exec, the runtime's debugging library would steal the exit status, and nobody would clear up
// after an adapter that is killed.
//
//   launcher                  takes orders on descriptor 3, and relays the program's streams there
//   launcher --terminal PATH  takes orders on a Unix socket, and lends the program its own terminal

#include <poll.h>
#include <sys/wait.h>
#include <termios.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "channel.h"
#include "supervisor.h"

namespace launcher {
namespace {

constexpr int inheritedChannel = 3;

// A program that is killed inside Console.ReadKey leaves the terminal without echo.
class TerminalModes {
 public:
  TerminalModes() : saved_(tcgetattr(STDIN_FILENO, &modes_) == 0) {}
  ~TerminalModes() {
    // After Ctrl+Z the terminal is the shell's again, and to set its modes would stop the launcher.
    if (saved_ && tcgetpgrp(STDIN_FILENO) == getpgrp()) tcsetattr(STDIN_FILENO, TCSANOW, &modes_);
  }

 private:
  termios modes_{};
  bool saved_;
};

std::string ownEnvironment() {
  std::string list;
  for (char** variable = environ; *variable; variable++) list.append(*variable).push_back('\0');
  return list;
}

int launch(Channel& channel, const Command& command, bool inTerminal) {
  TerminalModes modes;
  Supervisor supervisor(channel, command, inTerminal);
  const int status = supervisor.run();
  const bool isSignalled = WIFSIGNALED(status);
  const int number = isSignalled ? WTERMSIG(status) : WEXITSTATUS(status);
  channel.send(isSignalled ? Report::Signalled : Report::Exited, std::to_string(number));
  supervisor.stay();
  return isSignalled ? 128 + number : number;
}

// For an attach: the process is not ours, so any next order, and the adapter's end too, only lets its runtime go on.
int hold(Channel& channel, pid_t id) {
  auto process = Process::find(id);
  if (!process) throw std::runtime_error("the process has ended");
  StartupGate gate(*process);
  channel.send(Report::Started, std::to_string(id));

  pollfd watched[] = {{gate.arrival(), POLLIN, 0}, {channel.descriptor(), POLLIN, 0}};
  TEMP_FAILURE_RETRY(poll(watched, std::size(watched), -1));
  if (watched[0].revents) channel.send(Report::RuntimeReady);
  channel.await();
  gate.open();
  return EXIT_SUCCESS;
}

int obey(Channel& channel, bool inTerminal) {
  try {
    if (inTerminal) channel.send(Report::Environment, ownEnvironment());
    auto first = channel.await();
    if (first && first->order == Order::Launch) return launch(channel, Command::parse(first->payload), inTerminal);
    if (first && first->order == Order::Hold) return hold(channel, std::stoi(first->payload));
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    channel.send(Report::Error, error.what());
    return EXIT_FAILURE;
  }
}

int serve(Channel channel, bool inTerminal) {
  int status = obey(channel, inTerminal);
  channel.finish();
  return status;
}

}  // namespace
}  // namespace launcher

int main(int argc, char** argv) {
  using namespace launcher;
  try {
    if (argc == 3 && std::string_view(argv[1]) == "--terminal") return serve(Channel::connectedTo(argv[2]), true);
    // A signal to the adapter's process group must not take the launcher before it has cleared up.
    setsid();
    return serve(Channel::inherited(inheritedChannel), false);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Sharpstep's launcher could not %s\n", error.what());
    return EXIT_FAILURE;
  }
}
