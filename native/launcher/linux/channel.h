// The control channel to the adapter; adapter/launch/launcher/protocol.ts is its other half.
//
// A frame is one byte for its kind, its payload's length as four little-endian bytes, and the payload. Numbers in a
// payload are decimal text, and each string of a list ends in a NUL.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "descriptor.h"

namespace launcher {

enum class Order : char {
  Launch = 'L',  // See Command::parse.
  Hold = 'H',    // In place of Launch: holds the runtime of the process with this id when it starts.
  Go = 'G',      // Lets the held runtime run.
  Input = 'I',   // With no text: the end of the input.
  Flush = 'F',
  Kill = 'K',
  Release = 'R',  // The program is to outlive the channel.
};

enum class Report : char {
  Environment = 'V',  // The launcher's own, which in a terminal is not the adapter's.
  Started = 'P',      // The process's id. After Launch, then a space and the launcher's own.
  RuntimeReady = 'R',
  Stdout = '1',
  Stderr = '2',
  Flushed = 'F',
  Exited = 'X',
  Signalled = 'S',
  Error = 'E',
};

struct Frame {
  Order order;
  std::string payload;
};

class Channel {
 public:
  static Channel inherited(int number);
  static Channel connectedTo(const std::string& socketPath);

  int descriptor() const { return socket_.get(); }

  // Reads once, blocking if nothing has arrived. False when the adapter has gone.
  bool receive();
  // The next order that has arrived whole.
  std::optional<Frame> next();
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
