// The control channel to the adapter: a named pipe.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "../protocol.h"
#include "pipes.h"

namespace launcher {

class Channel {
 public:
  // The pipe that Node has passed under this descriptor of the C runtime.
  static Handle inherited(int descriptor);
  // Creates the pipe, and waits for the adapter to open it.
  static Handle servedAt(const std::wstring& name);

  explicit Channel(Handle pipe) : pipe_(std::move(pipe)), reader_(pipe_.get()) {}

  // Null once the adapter has gone.
  HANDLE readable() const { return reader_.readable(); }
  void receive() { received_ += reader_.read(); }
  // The next order that has arrived whole.
  std::optional<Frame> next() { return takeFrame(received_); }
  // Waits for the next order. Nothing when the adapter has gone.
  std::optional<Frame> await();
  // Sends to an adapter that has gone are dropped.
  void send(Report report, std::string_view payload = {});
  // Waits until the adapter has read all, as it would drop the rest if one of its orders met a closed pipe.
  void finish() const { FlushFileBuffers(pipe_.get()); }

 private:
  Handle pipe_;
  PipeReader reader_;
  Operation sending_;
  std::string received_;
};

}  // namespace launcher
