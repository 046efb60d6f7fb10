#include "pipes.h"

#include <sddl.h>

#include <algorithm>
#include <array>
#include <memory>

namespace launcher {

namespace {

constexpr DWORD bufferSize = 65536;

using Local = std::unique_ptr<void, decltype(&LocalFree)>;

std::wstring ownUser() {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened)) fail("find its user");
  const Handle token(opened);
  alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user;
  DWORD size = 0;
  wchar_t* text = nullptr;
  if (!GetTokenInformation(token.get(), TokenUser, user.data(), static_cast<DWORD>(user.size()), &size) ||
      !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &text)) {
    fail("find its user");
  }
  const Local owned(text, LocalFree);
  return text;
}

bool hasStarted(BOOL result) { return result || GetLastError() == ERROR_IO_PENDING; }

}  // namespace

Handle createPrivatePipe(const std::wstring& name, DWORD direction) {
  // By default every user may open a pipe for reading.
  const std::wstring onlyThisUser = L"D:P(A;;GA;;;" + ownUser() + L")";
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(onlyThisUser.c_str(), SDDL_REVISION_1,
                                                            &security.lpSecurityDescriptor, nullptr)) {
    fail("protect a pipe");
  }
  const Local descriptor(security.lpSecurityDescriptor, LocalFree);
  return checked(CreateNamedPipeW(name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                  PIPE_REJECT_REMOTE_CLIENTS, 1, bufferSize, bufferSize, 0, &security),
                 "create a pipe");
}

Operation::Operation() : event_(checked(CreateEventW(nullptr, TRUE, FALSE, nullptr), "create an event")) {}

OVERLAPPED* Operation::start() {
  overlapped_ = {};
  overlapped_.hEvent = event_.get();
  return &overlapped_;
}

bool Operation::wait(HANDLE file, BOOL result, DWORD& count) {
  return hasStarted(result) && GetOverlappedResult(file, &overlapped_, &count, TRUE);
}

void Operation::cancel(HANDLE file) {
  DWORD count = 0;
  if (CancelIoEx(file, &overlapped_)) wait(file, TRUE, count);
}

PipeReader::PipeReader(HANDLE pipe) : pipe_(pipe) {
  if (pipe_) watch();
}

PipeReader::~PipeReader() {
  if (pipe_) readiness_.cancel(pipe_);
}

void PipeReader::watch() {
  static char nothing;
  if (!hasStarted(ReadFile(pipe_, &nothing, 0, nullptr, readiness_.start()))) pipe_ = nullptr;
}

size_t PipeReader::waiting() const {
  DWORD count = 0;
  return pipe_ && PeekNamedPipe(pipe_, nullptr, 0, nullptr, &count, nullptr) ? count : 0;
}

std::string PipeReader::read() {
  if (!pipe_) return {};
  std::string bytes(std::min<size_t>(waiting(), bufferSize), '\0');
  // The read of no bytes is over, or is about to be, if there are any.
  if (bytes.empty() && WaitForSingleObject(readiness_.event(), 0) != WAIT_OBJECT_0) return {};
  DWORD count = 0;
  readiness_.wait(pipe_, TRUE, count);
  if (!bytes.empty()) {
    const BOOL result = ReadFile(pipe_, bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, transfer_.start());
    bytes.resize(transfer_.wait(pipe_, result, count) ? count : 0);
  }
  watch();
  return bytes;
}

PipeWriter::~PipeWriter() {
  if (!current_.empty()) transfer_.cancel(pipe_.get());
}

void PipeWriter::write(std::string_view text) {
  if (!isClosing_) queued_ += text;
  startNext();
}

void PipeWriter::closeWhenWritten() {
  isClosing_ = true;
  startNext();
}

void PipeWriter::proceed() {
  current_.clear();
  startNext();
}

void PipeWriter::startNext() {
  if (!current_.empty()) return;
  current_.swap(queued_);
  const auto size = static_cast<DWORD>(current_.size());
  if (size > 0 && !hasStarted(WriteFile(pipe_.get(), current_.data(), size, nullptr, transfer_.start()))) {
    current_.clear();
  }
  if (current_.empty() && isClosing_) pipe_.close();
}

}  // namespace launcher
