// Windows cannot wait for an anonymous pipe, so each of the launcher's pipes is a named one with overlapped I/O.
#pragma once

#include <string>
#include <string_view>

#include "handle.h"

namespace launcher {

// The one instance of a pipe that only this user, and only from this machine, can open.
Handle createPrivatePipe(const std::wstring& name, DWORD direction);

// One overlapped read or write at a time.
class Operation {
 public:
  Operation();
  Operation(const Operation&) = delete;

  HANDLE event() const { return event_.get(); }
  OVERLAPPED* start();
  // `result` is that of the call that was given `start()`. Waits for the operation, and tells whether it succeeded.
  bool wait(HANDLE file, BOOL result, DWORD& count);
  // To be called before the buffer or this object goes away.
  void cancel(HANDLE file);

 private:
  Handle event_;
  OVERLAPPED overlapped_{};
};

// Waits by reading no bytes, so that all data stays in the pipe until `read` takes it.
class PipeReader {
 public:
  explicit PipeReader(HANDLE pipe);
  ~PipeReader();

  // Is signalled when there is something to read, or the other end has closed. Null from then on.
  HANDLE readable() const { return pipe_ ? readiness_.event() : nullptr; }
  size_t waiting() const;
  // Takes some of what is there, without waiting. It may be nothing.
  std::string read();

 private:
  void watch();

  HANDLE pipe_;
  Operation readiness_;
  Operation transfer_;
};

// Writes without ever blocking the launcher, as the program need not read its input.
class PipeWriter {
 public:
  explicit PipeWriter(Handle pipe) : pipe_(std::move(pipe)) {}
  ~PipeWriter();

  void write(std::string_view text);
  void closeWhenWritten();
  // Is signalled when `proceed` is due. Null while nothing is being written.
  HANDLE written() const { return current_.empty() ? nullptr : transfer_.event(); }
  void proceed();

 private:
  void startNext();

  Handle pipe_;
  Operation transfer_;
  std::string current_;
  std::string queued_;
  bool isClosing_ = false;
};

}  // namespace launcher
