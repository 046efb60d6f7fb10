#include <dirent.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "../gate.h"

namespace gate {

namespace {

bool isOfEndedSession(DIR* descriptors, const char* number) {
  char link[4096];
  const ssize_t length = readlinkat(dirfd(descriptors), number, link, sizeof link);
  const std::string_view file(link, length > 0 ? length : 0);
  char start[48];
  std::snprintf(start, sizeof start, "/clr-debug-pipe-%lu-", ownPid());
  return file.find(start) != file.npos && (file.ends_with("-in (deleted)") || file.ends_with("-out (deleted)"));
}

// A debugger's library that finds its pipe closed connects again, and the runtime then takes no debugger for good.
bool hasOtherEnd(int descriptor) {
  pollfd state{descriptor, 0, 0};
  return poll(&state, 1, 0) != 1 || (state.revents & (POLLHUP | POLLERR)) == 0;
}

}  // namespace

void closeStalePipes() {
  DIR* descriptors = opendir("/proc/self/fd");
  if (!descriptors) return;
  while (const dirent* entry = readdir(descriptors)) {
    const int descriptor = std::atoi(entry->d_name);
    if (isOfEndedSession(descriptors, entry->d_name) && !hasOtherEnd(descriptor)) close(descriptor);
  }
  closedir(descriptors);
}

}  // namespace gate
