#include "channel.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <array>

namespace launcher {

Channel Channel::inherited(int number) {
  checked(fcntl(number, F_SETFL, 0), "open the control channel");
  return Channel(Descriptor(number));
}

Channel Channel::connectedTo(const std::string& socketPath) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  socketPath.copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor socket(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket"));
  checked(connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), "reach the debugger");
  return Channel(std::move(socket));
}

bool Channel::receive() {
  std::array<char, 65536> buffer;
  ssize_t count = TEMP_FAILURE_RETRY(read(socket_.get(), buffer.data(), buffer.size()));
  if (count <= 0) {
    socket_.close();
    return false;
  }
  received_.append(buffer.data(), count);
  return true;
}

std::optional<Frame> Channel::await() {
  auto frame = next();
  while (!frame && receive()) frame = next();
  return frame;
}

void Channel::send(Report report, std::string_view payload) const {
  const std::string frame = encodeFrame(report, payload);
  for (std::string_view rest = frame; !rest.empty();) {
    ssize_t count = TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (count < 0) return;
    rest.remove_prefix(count);
  }
}

void Channel::finish() {
  shutdown(socket_.get(), SHUT_WR);
  while (receive()) received_.clear();
}

}  // namespace launcher
