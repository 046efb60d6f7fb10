#include "child.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace launcher {

namespace {

std::vector<char*> pointersTo(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const auto& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Ignored signals, the signal mask and open files all survive exec, and the editor's are none of the program's
// business.
void dropInheritance() {
  for (int number = 1; number < NSIG; number++) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    int number = std::atoi(entry.path().filename().c_str());
    if (number > STDERR_FILENO) fcntl(number, F_SETFD, FD_CLOEXEC);
  }
}

[[noreturn]] void becomeProgram(const Command& command, Pipe& hold, const Pipe& execError) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  hold.writer.close();
  // No byte comes if the launcher died before the death signal was set.
  char go;
  if (TEMP_FAILURE_RETRY(read(hold.reader.get(), &go, 1)) != 1) _exit(EXIT_FAILURE);

  dropInheritance();
  if (chdir(command.workingFolder.c_str()) == 0) {
    execve(command.arguments[0].c_str(), pointersTo(command.arguments).data(), pointersTo(command.environment).data());
  }
  int error = errno;
  [[maybe_unused]] ssize_t written = write(execError.writer.get(), &error, sizeof error);
  _exit(EXIT_FAILURE);
}

}  // namespace

Child::Child(const Command& command, bool ownStreams) : command_(command) {
  // Orphans then become the launcher's children, so that no descendant escapes by losing its parent.
  if (command.endDescendants) prctl(PR_SET_CHILD_SUBREAPER, 1);

  Pipe hold = Pipe::open();
  Pipe execError = Pipe::open();
  Pipe streams[3];
  if (ownStreams) {
    for (auto& stream : streams) stream = Pipe::open();
  }

  pid_t id = checked(fork(), "create a process");
  if (id == 0) {
    if (ownStreams) {
      setpgid(0, 0);
      dup2(streams[STDIN_FILENO].reader.get(), STDIN_FILENO);
      dup2(streams[STDOUT_FILENO].writer.get(), STDOUT_FILENO);
      dup2(streams[STDERR_FILENO].writer.get(), STDERR_FILENO);
    }
    becomeProgram(command, hold, execError);
  }

  auto process = Process::find(id);
  if (!process) throw std::runtime_error("/proc does not list the new process");
  process_ = *process;
  hold_ = std::move(hold.writer);
  execError_ = std::move(execError.reader);
  input = std::move(streams[STDIN_FILENO].writer);
  output = std::move(streams[STDOUT_FILENO].reader);
  errors = std::move(streams[STDERR_FILENO].reader);
  if (input) fcntl(input.get(), F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  if (!running_) return;
  kill();
  finish();
}

void Child::execute() {
  checked(write(hold_.get(), "!", 1), "release the new process");
  // A successful exec closes the pipe with nothing in it.
  int error;
  if (TEMP_FAILURE_RETRY(read(execError_.get(), &error, sizeof error)) == sizeof error) {
    throw std::system_error(error, std::generic_category(), "run " + command_.arguments[0]);
  }
}

std::optional<int> Child::reap() {
  int status;
  for (pid_t id; (id = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (id != process_.id) continue;
    running_ = false;
    return status;
  }
  return std::nullopt;
}

void Child::kill() {
  killed_ = true;
  if (running_) ::kill(process_.id, SIGKILL);
}

void Child::finish() {
  if (std::exchange(running_, false)) TEMP_FAILURE_RETRY(waitpid(process_.id, nullptr, 0));
  removeRuntimeFiles(process_, command_.temporaryFolder);
  if (command_.endDescendants && (killed_ || !command_.leavesServers)) endDescendants();
}

void Child::endDescendants() const {
  // Each generation that dies hands its own children to the launcher.
  for (bool found = true; found;) {
    found = false;
    for (const auto& orphan : ownChildren()) {
      if (::kill(orphan.id, SIGKILL) < 0) continue;
      TEMP_FAILURE_RETRY(waitpid(orphan.id, nullptr, 0));
      removeRuntimeFiles(orphan, command_.temporaryFolder);
      found = true;
    }
  }
}

}  // namespace launcher
