#pragma once

#include <windows.h>

#include <string>
#include <utility>

namespace launcher {

// Throws the calling thread's last error. `what` completes "could not ...".
[[noreturn]] void fail(const std::string& what);

class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { close(); }

  HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }
  void close() {
    if (handle_) CloseHandle(std::exchange(handle_, nullptr));
  }

 private:
  HANDLE handle_ = nullptr;
};

inline Handle checked(HANDLE result, const char* what) {
  Handle handle(result);
  if (!handle) fail(what);
  return handle;
}

}  // namespace launcher
