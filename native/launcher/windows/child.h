#pragma once

#include "../protocol.h"
#include "handle.h"

namespace launcher {

// The program's process. It is created at once, so that it has an id, and runs only on `execute`. It lives in a job
// that ends it with the launcher, however the launcher ends.
class Child {
 public:
  // With `ownStreams` it gets pipes; without, it shares the launcher's terminal.
  Child(const Command& command, bool ownStreams);

  HANDLE process() const { return process_.get(); }
  void execute() const;
  void kill();
  // Lets it, and all that it has started, outlive the launcher.
  void release() const;
  // For when it has ended. Waits until those that end with it have too.
  void finish() const;

  Handle input;
  Handle output;
  Handle errors;

  static constexpr DWORD killedCode = 1;

 private:
  void limitJob(DWORD flags) const;

  bool leavesServers_;
  Handle job_;
  Handle process_;
  Handle thread_;
};

}  // namespace launcher
