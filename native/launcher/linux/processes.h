#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace launcher {

// A process as the .NET runtime names it: the start time tells it from an earlier one with the same id.
struct Process {
  pid_t id;
  pid_t parent;
  uint64_t startTime;

  static std::optional<Process> find(pid_t id);
};

std::vector<Process> ownChildren();

// A runtime that is killed leaves its debugger pipes and its diagnostics socket behind.
void removeRuntimeFiles(const Process& process, const std::string& temporaryFolder);

}  // namespace launcher
