// Preloaded into the adapter. It counts the adapter's dealings with the program, which are reads of its memory and the
// messages to and from it, and just before the one numbered SABOTAGE_AT kills the program. Or, once the file
// SABOTAGE_SELF_ONCE exists, it removes that and kills the adapter just after its next write to the program.
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

std::atomic<int> dealings{0};

// 0 for a file that is no program's.
int ProgramBehind(int file) {
  char link[32];
  char path[256]{};
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0) return 0;
  const char* name = std::strrchr(path, '/');
  int pid = 0;
  if (name == nullptr) return 0;
  if (std::strcmp(name, "/mem") == 0) std::sscanf(path, "/proc/%d", &pid);
  std::sscanf(name, "/clr-debug-pipe-%d", &pid);
  return pid;
}

void Count(int file) {
  static const char* const wanted = std::getenv("SABOTAGE_AT");
  const int pid = wanted != nullptr ? ProgramBehind(file) : 0;
  if (pid <= 0 || pid == getpid() || ++dealings != std::atoi(wanted)) return;
  kill(pid, SIGKILL);
  // Lets the signal take effect first, as a rule. Either order must be borne.
  usleep(20'000);
}

}  // namespace

extern "C" ssize_t read(int file, void* buffer, size_t size) {
  Count(file);
  return syscall(SYS_read, file, buffer, size);
}

extern "C" ssize_t write(int file, const void* buffer, size_t size) {
  static const char* const sign = std::getenv("SABOTAGE_SELF_ONCE");
  Count(file);
  const ssize_t result = syscall(SYS_write, file, buffer, size);
  if (sign != nullptr && ProgramBehind(file) > 0 && unlink(sign) == 0) kill(getpid(), SIGKILL);
  return result;
}

extern "C" ssize_t pread64(int file, void* buffer, size_t size, off64_t offset) {
  Count(file);
  return syscall(SYS_pread64, file, buffer, size, offset);
}
