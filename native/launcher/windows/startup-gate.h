// The runtime's start-up handshake. Before it runs any managed code, a runtime looks for an event that is named after
// its process. If there is one, it sets that and waits on an event of its own, and in between a debugger can connect.
#pragma once

#include "handle.h"

namespace launcher {

class StartupGate {
 public:
  // `process` must outlive the gate.
  explicit StartupGate(HANDLE process);

  // Is signalled once the runtime waits at the gate. Null after `acknowledgeArrival`.
  HANDLE arrival() const { return started_.get(); }
  void acknowledgeArrival();
  // May come before the runtime does.
  void open();

 private:
  HANDLE process_;
  Handle started_;
  Handle resume_;
  bool isOpen_ = false;
};

}  // namespace launcher
