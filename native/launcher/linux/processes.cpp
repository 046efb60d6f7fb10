#include "processes.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace launcher {

std::optional<Process> Process::find(pid_t id) {
  constexpr int parentField = 4;
  constexpr int startTimeField = 22;

  std::string stat;
  std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), stat, '\0');
  // The second field is the name, which can hold spaces and brackets.
  size_t nameEnd = stat.rfind(')');
  if (nameEnd == std::string::npos) return std::nullopt;

  std::istringstream fields(stat.substr(nameEnd + 1));
  Process process{id, 0, 0};
  std::string skipped;
  fields >> skipped >> process.parent;
  for (int field = parentField + 1; field < startTimeField; field++) fields >> skipped;
  if (!(fields >> process.startTime)) return std::nullopt;
  return process;
}

std::vector<Process> ownChildren() {
  std::vector<Process> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t id = std::atoi(entry.path().filename().c_str());
    auto process = id > 0 ? Process::find(id) : std::nullopt;
    if (process && process->parent == getpid()) children.push_back(*process);
  }
  return children;
}

void removeRuntimeFiles(const Process& process, const std::string& temporaryFolder) {
  std::string key = std::to_string(process.id) + "-" + std::to_string(process.startTime);
  for (const auto& name : {"clr-debug-pipe-" + key + "-in", "clr-debug-pipe-" + key + "-out",
                           "dotnet-diagnostic-" + key + "-socket", "sharpstep-" + key + "-socket"}) {
    unlink((temporaryFolder + "/" + name).c_str());
  }
}

}  // namespace launcher
