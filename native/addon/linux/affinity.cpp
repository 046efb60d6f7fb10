// Keeps a program's threads from running at the same instant, by giving them all one processor for a while.
#include <sched.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "linux.h"

namespace sharpstep {
namespace {

std::vector<pid_t> ThreadsOf(pid_t process) {
  std::vector<pid_t> threads;
  std::error_code gone;
  std::filesystem::directory_iterator entry("/proc/" + std::to_string(process) + "/task", gone);
  for (; !gone && entry != std::filesystem::directory_iterator(); entry.increment(gone)) {
    threads.push_back(std::stoi(entry->path().filename()));
  }
  return threads;
}

class OneProcessor {
 public:
  explicit OneProcessor(pid_t process) : process_(process) {
    if (sched_getaffinity(process, sizeof usual_, &usual_) != 0) return;
    std::size_t first = 0;
    while (!CPU_ISSET(first, &usual_)) first++;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(first, &one);
    for (const pid_t thread : ThreadsOf(process)) {
      cpu_set_t own;
      if (sched_getaffinity(thread, sizeof own, &own) != 0) continue;
      before_[thread] = own;
      sched_setaffinity(thread, sizeof one, &one);
    }
  }

  // A thread that has started meanwhile has inherited the one processor, and may pass it on before it is given more.
  ~OneProcessor() {
    for (bool foundNew = !before_.empty(); foundNew;) {
      foundNew = false;
      for (const pid_t thread : ThreadsOf(process_)) {
        const auto [entry, isNew] = before_.try_emplace(thread, usual_);
        sched_setaffinity(thread, sizeof entry->second, &entry->second);
        foundNew = foundNew || isNew;
      }
    }
  }

 private:
  const pid_t process_;
  cpu_set_t usual_{};
  std::map<pid_t, cpu_set_t> before_;
};

void OnOneProcessor(const Napi::CallbackInfo& info) {
  const OneProcessor confinement(info[0].As<Napi::Number>().Int32Value());
  info[1].As<Napi::Function>().Call({});
}

}  // namespace

void ExportAffinity(Napi::Env env, Napi::Object exports) {
  exports.Set("onOneProcessor", Napi::Function::New<OnOneProcessor>(env));
}

}  // namespace sharpstep
