#pragma once

#include <optional>

#include "../protocol.h"
#include "descriptor.h"
#include "processes.h"

namespace launcher {

// The program's process. It is forked at once, so that it has an id, and runs the command only on `execute`.
class Child {
 public:
  // With `ownStreams` it gets pipes and a process group; without, it shares the launcher's terminal.
  Child(const Command& command, bool ownStreams);
  Child(const Child&) = delete;
  ~Child();

  const Process& process() const { return process_; }
  void execute();
  // Collects whatever has ended, adopted orphans too. Gives the wait status if the program is among them.
  std::optional<int> reap();
  void kill();
  // Waits for the program's end, and clears up after it.
  void finish();

  Descriptor input;
  Descriptor output;
  Descriptor errors;

 private:
  void endDescendants() const;

  const Command& command_;
  Process process_{};
  bool running_ = true;
  bool killed_ = false;
  Descriptor hold_;
  Descriptor execError_;
};

}  // namespace launcher
