// The launcher is the parent of every process that the adapter starts. The adapter cannot be that itself: it could not
// hold a child before exec, the runtime's debugging library would steal the exit status, and nobody would clear up
// after an adapter that is killed.
//
//   launcher                  takes orders on descriptor 3, and relays the program's streams there
//   launcher --terminal PATH  takes orders on a Unix socket, and lends the program its own terminal

#include <sys/wait.h>
#include <termios.h>

#include <cstdio>
#include <cstdlib>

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
    if (saved_) tcsetattr(STDIN_FILENO, TCSANOW, &modes_);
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

std::optional<Command> awaitCommand(Channel& channel) {
  std::optional<Frame> frame;
  while (!frame && channel.receive()) frame = channel.next();
  if (!frame || frame->order != Order::Launch) return std::nullopt;
  return Command::parse(frame->payload);
}

int serve(Channel channel, bool inTerminal) {
  try {
    TerminalModes modes;
    if (inTerminal) channel.send(Report::Environment, ownEnvironment());
    auto command = awaitCommand(channel);
    if (!command) return EXIT_FAILURE;

    int status = Supervisor(channel, *command, inTerminal).run();
    if (WIFSIGNALED(status)) {
      channel.send(Report::Signalled, std::to_string(WTERMSIG(status)));
      return 128 + WTERMSIG(status);
    }
    channel.send(Report::Exited, std::to_string(WEXITSTATUS(status)));
    return WEXITSTATUS(status);
  } catch (const std::exception& error) {
    channel.send(Report::Error, error.what());
    return EXIT_FAILURE;
  }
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
