// The runtime's debugging library does not check every read of the program's memory, and can follow a null pointer when
// the program dies under it. The thread that faults then sleeps for good, like one in a call that never returns, and
// the main thread is left to tell the client of the program's end. Any other fault is as fatal as ever.
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <mutex>

#include "../addon.h"

namespace sharpstep {
namespace {

std::array<char, 32> memory_sizes_file;
struct sigaction previous;

// A dying process gives up its memory first, and its sizes then read as 0.
bool HasDied() {
  const int file = open(memory_sizes_file.data(), O_RDONLY | O_CLOEXEC);
  char first = '0';
  const bool is_alive = file >= 0 && read(file, &first, 1) == 1 && first != '0';
  if (file >= 0) close(file);
  return !is_alive;
}

void OnFault(int signal, siginfo_t* details, void*) {
  if (gettid() != getpid() && HasDied()) {
    for (;;) pause();
  }
  // The instruction is tried again, and faults again. A signal that was sent does not come back by itself.
  sigaction(signal, &previous, nullptr);
  if (details->si_code <= 0) raise(signal);
}

void OutliveProgram(const Napi::CallbackInfo& info) {
  std::snprintf(memory_sizes_file.data(), memory_sizes_file.size(), "/proc/%d/statm",
                info[0].As<Napi::Number>().Int32Value());
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action {};
    action.sa_sigaction = OnFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous);
  });
}

}  // namespace

void ExportLateFaults(Napi::Env env, Napi::Object exports) {
  exports.Set("outliveProgram", Napi::Function::New<OutliveProgram>(env));
}

}  // namespace sharpstep
