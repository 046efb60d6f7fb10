// Preloaded into every emulated process. qemu makes up a process's own /proc/PID/stat, with a start time a few ticks
// off. The runtime names its pipes and semaphores by that time, so no debugger would find them. The main thread's file
// is real.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace {

FILE* Open(const char* function, const char* file, const char* mode) {
  char own[32];
  char real[64];
  std::snprintf(own, sizeof own, "/proc/%d/stat", getpid());
  std::snprintf(real, sizeof real, "/proc/%d/task/%d/stat", getpid(), getpid());
  const auto open = reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, function));
  return open(std::strcmp(file, own) == 0 ? real : file, mode);
}

}  // namespace

extern "C" FILE* fopen(const char* file, const char* mode) { return Open("fopen", file, mode); }
extern "C" FILE* fopen64(const char* file, const char* mode) { return Open("fopen64", file, mode); }
