#pragma once

#include <optional>

#include "channel.h"
#include "child.h"
#include "startup-gate.h"

namespace launcher {

// Runs the program to its end, and meanwhile obeys the adapter and relays the program's streams.
class Supervisor {
 public:
  Supervisor(Channel& channel, const Command& command, bool inTerminal);

  // Gives the exit code.
  DWORD run();
  // After `run`: goes on relaying for the program's children, if that was ordered.
  void stay();

 private:
  // False once `process` has ended. It may be null.
  bool serveOnce(HANDLE process);
  void obeyOrders();
  void kill();
  size_t relay(PipeReader& stream, Report report);
  void flush();

  Channel& channel_;
  Child child_;
  PipeReader output_;
  PipeReader errors_;
  PipeWriter input_;
  std::optional<StartupGate> gate_;
  bool released_ = false;
  bool killed_ = false;
  bool stays_ = false;
};

}  // namespace launcher
