// The runtime's debugging library does not check every read of the program's memory. Two of its faults are survived:
// - When the program dies during a read, the thread that faults sleeps for good, as if its call never returned. The
//   main thread is left to tell the client of the program's end.
// - To learn whether a variable points at an object, the data access library follows pointers unchecked, and expects to
//   catch the fault as it can on Windows. So a null pointer that it follows is made a C++ exception here too.
// Any other fault is as fatal as ever.
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <mutex>
#include <string>

#include "imports.h"
#include "linux.h"

namespace sharpstep {
namespace {

constexpr Word kPageSize = 4096;

std::array<char, 32> memory_sizes_file;
struct sigaction previous;
CodeRange reader_code;
// From the C++ library that the data access library (the reader) uses, which is not the one inside this addon.
void (*throw_error)(const char*) = nullptr;

// A dying process gives up its memory first, and its sizes then read as 0.
bool HasDied() {
  const int file = open(memory_sizes_file.data(), O_RDONLY | O_CLOEXEC);
  char first = '0';
  const bool is_alive = file >= 0 && read(file, &first, 1) == 1 && first != '0';
  if (file >= 0) close(file);
  return !is_alive;
}

// The reader takes both 0 and -1 for "no address", and follows them as they are.
bool IsNullRead(const siginfo_t& details, const ucontext_t& context) {
  const Word address = reinterpret_cast<Word>(details.si_addr);
#ifdef __aarch64__
  const auto instruction = static_cast<Word>(context.uc_mcontext.pc);
#else
  const auto instruction = static_cast<Word>(context.uc_mcontext.gregs[REG_RIP]);
#endif
  return details.si_code == SEGV_MAPERR && address + 1 <= kPageSize && reader_code.Contains(instruction);
}

void OnFault(int signal, siginfo_t* details, void* interrupted) {
  if (gettid() != getpid() && HasDied()) {
    for (;;) pause();
  }
  const auto& context = *static_cast<const ucontext_t*>(interrupted);
  if (throw_error != nullptr && IsNullRead(*details, context)) {
    // This handler does not return, so nothing else would unblock the signal.
    pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, nullptr);
    throw_error("A null pointer was followed");
  }
  // The instruction is tried again, and faults again. A signal that was sent does not come back by itself.
  sigaction(signal, &previous, nullptr);
  if (details->si_code <= 0) raise(signal);
}

void SurviveFaults(const Napi::CallbackInfo& info) {
  std::snprintf(memory_sizes_file.data(), memory_sizes_file.size(), "/proc/%d/statm",
                info[0].As<Napi::Number>().Int32Value());
  const std::string reader = info[1].As<Napi::String>();
  static std::once_flag installed;
  std::call_once(installed, [&] {
    reader_code = CodeOf(reader);
    if (void* library = dlopen(reader.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      throw_error = reinterpret_cast<decltype(throw_error)>(dlsym(library, "_ZSt21__throw_runtime_errorPKc"));
    }
    struct sigaction action {};
    action.sa_sigaction = OnFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous);
  });
}

}  // namespace

void ExportFaults(Napi::Env env, Napi::Object exports) {
  exports.Set("surviveFaults", Napi::Function::New<SurviveFaults>(env));
}

}  // namespace sharpstep
