// The runtime's start-up handshake. Before it runs any managed code, a runtime looks for two semaphores named after its
// process. If they exist, it posts the first and waits on the second, and in between a debugger can connect.
#pragma once

#include <semaphore.h>

#include <string>
#include <thread>

#include "descriptor.h"
#include "processes.h"

namespace launcher {

class StartupGate {
 public:
  explicit StartupGate(const Process& process);
  ~StartupGate();

  // Becomes readable once the runtime waits at the gate.
  int arrival() const { return arrival_.reader.get(); }
  void acknowledgeArrival();
  void open() { sem_post(resume_.handle); }

 private:
  struct Semaphore {
    Semaphore(const char* prefix, const Process& process);
    Semaphore(const Semaphore&) = delete;
    ~Semaphore();

    std::string name;
    sem_t* handle;
  };

  Semaphore started_;
  Semaphore resume_;
  Pipe arrival_ = Pipe::open();
  std::thread watcher_;  // A semaphore cannot be polled.
};

}  // namespace launcher
