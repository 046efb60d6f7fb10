// The control channel to the adapter: a Unix socket.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "../protocol.h"
#include "descriptor.h"

namespace launcher {

class Channel {
 public:
  static Channel inherited(int number);
  static Channel connectedTo(const std::string& socketPath);

  int descriptor() const { return socket_.get(); }

  // Reads once, blocking if nothing has arrived. False when the adapter has gone.
  bool receive();
  // The next order that has arrived whole.
  std::optional<Frame> next() { return takeFrame(received_); }
  // Waits for the next order. Nothing when the adapter has gone.
  std::optional<Frame> await();
  // Sends to an adapter that has gone are dropped: `receive` is the one place that notices.
  void send(Report report, std::string_view payload = {}) const;
  // Reports no more, and waits until the adapter has read all and closed its end. An order that met a closed channel
  // would fail, and Node would then drop the reports that it had yet to read.
  void finish();

 private:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  Descriptor socket_;
  std::string received_;
};

}  // namespace launcher
