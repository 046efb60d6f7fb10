#include "supervisor.h"

#include <vector>

#include "text.h"

namespace launcher {

namespace {

// In milliseconds. A process is not over until its debugger has taken note, and that may be stuck.
constexpr DWORD killLimit = 2000;

// .NET encodes its streams in the console's code page. That starts as UTF-8 here, but the program may change it.
std::string recoded(std::string bytes, UINT codePage) {
  return codePage == CP_UTF8 || codePage == 0 ? bytes : narrow(widen(bytes, codePage));
}

}  // namespace

Supervisor::Supervisor(Channel& channel, const Command& command, bool inTerminal)
    : channel_(channel),
      child_(command, !inTerminal),
      output_(child_.output.get()),
      errors_(child_.errors.get()),
      input_(std::move(child_.input)) {
  if (command.holdRuntime) gate_.emplace(child_.process());
}

DWORD Supervisor::run() {
  child_.execute();
  channel_.send(Report::Started,
                std::to_string(GetProcessId(child_.process())) + " " + std::to_string(GetCurrentProcessId()));
  obeyOrders();
  while (serveOnce(child_.process())) continue;

  DWORD code = STILL_ACTIVE;
  GetExitCodeProcess(child_.process(), &code);
  if (!released_) child_.finish();
  flush();
  return killed_ && code == STILL_ACTIVE ? Child::killedCode : code;
}

void Supervisor::stay() {
  if (!stays_) return;
  gate_.reset();
  while (stays_) serveOnce(nullptr);
  flush();
}

bool Supervisor::serveOnce(HANDLE process) {
  const HANDLE arrival = gate_ ? gate_->arrival() : nullptr;
  std::vector<HANDLE> watched{process,           arrival, channel_.readable(), input_.written(), errors_.readable(),
                              output_.readable()};
  std::erase(watched, nullptr);
  const DWORD count = static_cast<DWORD>(watched.size());
  const DWORD outcome = WaitForMultipleObjects(count, watched.data(), FALSE, killed_ ? killLimit : INFINITE);
  if (outcome == WAIT_FAILED) fail("wait for the program");
  if (outcome == WAIT_TIMEOUT) return false;

  const HANDLE signalled = watched[outcome - WAIT_OBJECT_0];
  if (signalled == process) return false;
  if (signalled == arrival) {
    gate_->acknowledgeArrival();
    channel_.send(Report::RuntimeReady);
  } else if (signalled == input_.written()) {
    input_.proceed();
  } else if (signalled == channel_.readable()) {
    channel_.receive();
    obeyOrders();
  } else {
    // Both each time, so that a flood on one does not starve the other.
    relay(output_, Report::Stdout);
    relay(errors_, Report::Stderr);
  }
  return true;
}

void Supervisor::obeyOrders() {
  while (auto frame = channel_.next()) {
    switch (frame->order) {
      case Order::Go:
        if (gate_) gate_->open();
        break;
      case Order::Input:
        if (frame->payload.empty()) {
          input_.closeWhenWritten();
        } else {
          input_.write(frame->payload);
        }
        break;
      case Order::Flush:
        flush();
        channel_.send(Report::Flushed);
        break;
      case Order::Kill:
        kill();
        break;
      case Order::Release:
        child_.release();
        released_ = true;
        stays_ = false;
        break;
      case Order::Stay:
        stays_ = true;
        break;
      case Order::Launch:
      case Order::Hold:
        break;
    }
  }
  if (!channel_.readable() && !released_) kill();
}

void Supervisor::kill() {
  child_.kill();
  killed_ = true;
  stays_ = false;
}

size_t Supervisor::relay(PipeReader& stream, Report report) {
  const std::string bytes = stream.read();
  if (!bytes.empty()) channel_.send(report, recoded(bytes, GetConsoleOutputCP()));
  return bytes.size();
}

// Relays what is in the pipes now. Their end is not waited for: a grandchild can keep them open, and keep writing.
void Supervisor::flush() {
  for (auto [stream, report] : {std::pair{&output_, Report::Stdout}, std::pair{&errors_, Report::Stderr}}) {
    for (size_t waiting = stream->waiting(), done = 0, count = 1; done < waiting && count > 0; done += count) {
      count = relay(*stream, report);
    }
  }
}

}  // namespace launcher
