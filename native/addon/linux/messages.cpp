// The runtime's debugging library sends a message in two writes: a header, and then its data. A debugger that is killed
// between them leaves the program waiting for the data, and it would take the guard's messages for that. Here the two
// become one write, which also wakes the program only once.
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <vector>

#include "imports.h"
#include "linux.h"

namespace sharpstep {
namespace {

// Both are 0 while messages are left as they are.
std::atomic<std::size_t> headerSize{0};
std::atomic<std::size_t> dataSizeOffset{0};

bool IsHeaderOfMore(int file, const char* bytes, std::size_t size) {
  if (size == 0 || size != headerSize) return false;
  std::uint32_t dataSize = 0;
  std::memcpy(&dataSize, bytes + dataSizeOffset, sizeof dataSize);
  struct stat status {};
  return dataSize > 0 && fstat(file, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool WriteAll(int file, const std::vector<char>& bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = write(file, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

void JoinMessages(const Napi::CallbackInfo& info) {
  dataSizeOffset = ToWord(info[2]);
  headerSize = ToWord(info[1]);
  RedirectImport(info[0].As<Napi::String>().Utf8Value(), "write", reinterpret_cast<void*>(&WriteMessage));
}

}  // namespace

ssize_t WriteMessage(int file, const void* buffer, std::size_t size) {
  // The library writes both parts on one thread, and under a lock.
  thread_local std::vector<char> message;
  const auto* bytes = static_cast<const char*>(buffer);
  const bool isData = !message.empty();
  if (!isData && !IsHeaderOfMore(file, bytes, size)) return write(file, buffer, size);
  message.insert(message.end(), bytes, bytes + size);
  if (!isData) return static_cast<ssize_t>(size);
  const bool isSent = WriteAll(file, message);
  message.clear();
  return isSent ? static_cast<ssize_t>(size) : -1;
}

void ExportMessages(Napi::Env env, Napi::Object exports) {
  exports.Set("joinMessages", Napi::Function::New<JoinMessages>(env));
}

}  // namespace sharpstep
