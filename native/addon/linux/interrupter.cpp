// To stop a thread that loops without a call, the runtime sends it its activation signal, whose handler parks it. .NET
// 8 does so for a collection but not for a debugger, whose Stop would never return. So while a Stop is overdue, that
// signal is sent from here.
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "linux.h"

namespace sharpstep {
namespace {

constexpr std::chrono::milliseconds kOverdue{150};
// The signal parks only a thread that it finds in managed code, and a loop may spend most of its time in the runtime's.
constexpr std::chrono::milliseconds kRetry{2};

// A blocked thread is at a safe point already, and its system call should not be interrupted.
bool IsRunning(pid_t process, pid_t thread) {
  std::ifstream file("/proc/" + std::to_string(process) + "/task/" + std::to_string(thread) + "/stat");
  std::string stat;
  std::getline(file, stat);
  const std::size_t name_end = stat.rfind(')');
  return name_end != std::string::npos && stat.compare(name_end, 3, ") R") == 0;
}

void Interrupt(pid_t process, pid_t thread) {
  siginfo_t details{};
  details.si_signo = SIGRTMIN;
  details.si_code = SI_QUEUE;
  // The handler takes the signal for the runtime's own only if it names the program as its sender.
  details.si_pid = process;
  details.si_uid = getuid();
  syscall(SYS_rt_tgsigqueueinfo, process, thread, SIGRTMIN, &details);
}

class Interrupter {
 public:
  Interrupter(pid_t process, std::vector<pid_t> threads)
      : process_(process), threads_(std::move(threads)), watcher_([this] { Watch(); }) {}

  ~Interrupter() {
    {
      const std::lock_guard lock(mutex_);
      done_ = true;
    }
    finished_.notify_one();
    watcher_.join();
  }

 private:
  void Watch() {
    std::unique_lock lock(mutex_);
    for (auto pause = kOverdue; !finished_.wait_for(lock, pause, [this] { return done_; }); pause = kRetry) {
      for (const pid_t thread : threads_) {
        if (IsRunning(process_, thread)) Interrupt(process_, thread);
      }
    }
  }

  const pid_t process_;
  const std::vector<pid_t> threads_;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool done_ = false;
  std::thread watcher_;
};

void WhileInterrupting(const Napi::CallbackInfo& info) {
  const auto threads = info[1].As<Napi::Int32Array>();
  const Interrupter interrupter(info[0].As<Napi::Number>().Int32Value(),
                                {threads.Data(), threads.Data() + threads.ElementLength()});
  info[2].As<Napi::Function>().Call({});
}

}  // namespace

void ExportInterrupter(Napi::Env env, Napi::Object exports) {
  exports.Set("whileInterrupting", Napi::Function::New<WhileInterrupting>(env));
}

}  // namespace sharpstep
