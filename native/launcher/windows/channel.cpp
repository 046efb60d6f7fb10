#include "channel.h"

#include <io.h>

#include <stdexcept>

namespace launcher {

namespace {
// In milliseconds. A terminal may run the command long after the adapter has given up.
constexpr DWORD connectionLimit = 30000;
}  // namespace

Handle Channel::inherited(int descriptor) {
  Handle pipe = checked(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), "open the control channel");
  SetHandleInformation(pipe.get(), HANDLE_FLAG_INHERIT, 0);
  return pipe;
}

Handle Channel::servedAt(const std::wstring& name) {
  Handle pipe = createPrivatePipe(name, PIPE_ACCESS_DUPLEX);
  Operation connecting;
  if (ConnectNamedPipe(pipe.get(), connecting.start()) || GetLastError() == ERROR_PIPE_CONNECTED) return pipe;
  if (GetLastError() != ERROR_IO_PENDING) fail("reach the debugger");
  if (WaitForSingleObject(connecting.event(), connectionLimit) == WAIT_OBJECT_0) return pipe;
  connecting.cancel(pipe.get());
  throw std::runtime_error("reach the debugger");
}

std::optional<Frame> Channel::await() {
  auto frame = next();
  while (!frame && readable()) {
    WaitForSingleObject(readable(), INFINITE);
    receive();
    frame = next();
  }
  return frame;
}

void Channel::send(Report report, std::string_view payload) {
  const std::string frame = encodeFrame(report, payload);
  const auto size = static_cast<DWORD>(frame.size());
  DWORD count = 0;
  sending_.wait(pipe_.get(), WriteFile(pipe_.get(), frame.data(), size, nullptr, sending_.start()), count);
}

}  // namespace launcher
