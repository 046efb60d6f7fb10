#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "channel.h"
#include "child.h"
#include "startup-gate.h"

namespace launcher {

// Stands between the adapter and one program, from its start to its end.
class Supervisor {
 public:
  Supervisor(Channel& channel, const Command& command, bool inTerminal);

  // Returns the program's wait status, once its output is relayed and nothing of it is left.
  int run();
  // After `run`: goes on relaying for the program's children, if that was ordered.
  void stay();

 private:
  std::optional<int> serveOnce();
  void obeyOrders();
  std::optional<int> handleSignal();
  void kill();
  void feedInput();
  size_t relay(Descriptor& stream, Report report);
  void flush();

  Channel& channel_;
  bool inTerminal_;
  Descriptor signals_;
  Child child_;
  // Holds `relayCount_`, so that the adapter can tell without asking whether any output is on its way.
  Descriptor gauge_;
  std::uint32_t relayCount_ = 0;
  std::optional<StartupGate> gate_;
  std::string pendingInput_;
  bool inputEnded_ = false;
  bool released_ = false;
  bool stays_ = false;
};

}  // namespace launcher
