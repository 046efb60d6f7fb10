#include "startup-gate.h"

#include <sys/stat.h>

#include <cinttypes>
#include <cstdio>

namespace launcher {

StartupGate::Semaphore::Semaphore(const char* prefix, const Process& process) {
  char text[40];
  std::snprintf(text, sizeof text, "%s%08x%016" PRIx64, prefix, static_cast<unsigned>(process.id), process.startTime);
  name = text;
  handle = sem_open(text, O_CREAT | O_EXCL, S_IRWXU, 0);
  if (handle == SEM_FAILED) checked(-1, "create a semaphore in /dev/shm");
}

StartupGate::Semaphore::~Semaphore() {
  sem_close(handle);
  sem_unlink(name.c_str());
}

StartupGate::StartupGate(const Process& process)
    : started_("/clrst", process), resume_("/clrco", process), watcher_([this] {
        TEMP_FAILURE_RETRY(sem_wait(started_.handle));
        arrival_.writer.close();
      }) {}

StartupGate::~StartupGate() {
  sem_post(started_.handle);
  watcher_.join();
}

void StartupGate::acknowledgeArrival() {
  arrival_.reader.close();
  // The runtime has both open by now, so their names can go, and not even SIGKILL leaves them behind.
  sem_unlink(started_.name.c_str());
  sem_unlink(resume_.name.c_str());
}

}  // namespace launcher
