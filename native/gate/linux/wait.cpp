#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <initializer_list>

#include "../gate.h"

namespace gate {

namespace {

bool reach(int channel, const Adapter& adapter) {
  // The time limits bound `connect` too.
  const timeval limit{longestSilence / 1000, 0};
  for (int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    if (setsockopt(channel, SOL_SOCKET, option, &limit, sizeof limit) < 0) return false;
  }
  // An abstract name, filled up to the greatest length.
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  std::memset(address.sun_path + 1, '_', sizeof address.sun_path - 1);
  std::memcpy(address.sun_path + 1, adapter.name, std::strlen(adapter.name));
  if (TEMP_FAILURE_RETRY(connect(channel, reinterpret_cast<sockaddr*>(&address), sizeof address)) < 0) return false;

  // Anybody can take the name once the adapter has gone. In another pid namespace, our own id would mean nothing to it.
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(channel, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         static_cast<unsigned long>(peer.pid) == adapter.pid;
}

}  // namespace

unsigned long ownPid() { return getpid(); }

void waitAt(const Adapter& adapter, const char* line, int length) {
  const int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (channel < 0) return;
  if (reach(channel, adapter) && TEMP_FAILURE_RETRY(send(channel, line, length, MSG_NOSIGNAL)) == length) {
    for (char sign; TEMP_FAILURE_RETRY(read(channel, &sign, 1)) == 1;) continue;
  }
  close(channel);
}

}  // namespace gate
