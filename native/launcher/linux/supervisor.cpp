#include "supervisor.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace launcher {

namespace {

Descriptor captureSignals() {
  // An inherited SIG_IGN would have the kernel discard the exit status.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t captured;
  sigemptyset(&captured);
  for (int number : {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGQUIT}) sigaddset(&captured, number);
  sigprocmask(SIG_BLOCK, &captured, nullptr);
  return Descriptor(checked(signalfd(-1, &captured, SFD_CLOEXEC), "watch for signals"));
}

}  // namespace

Supervisor::Supervisor(Channel& channel, const Command& command, bool inTerminal)
    : channel_(channel), inTerminal_(inTerminal), signals_(captureSignals()), child_(command, !inTerminal) {
  if (command.holdRuntime) gate_.emplace(child_.process());
}

int Supervisor::run() {
  child_.execute();
  if (!inTerminal_) gauge_ = Descriptor(memfd_create("relays", MFD_CLOEXEC));
  if (ftruncate(gauge_.get(), sizeof relayCount_) < 0) gauge_.close();
  std::string ids = std::to_string(child_.process().id) + " " + std::to_string(getpid());
  for (const Descriptor* file : {&gauge_, &child_.output, &child_.errors}) {
    if (gauge_) ids.append(" ").append(std::to_string(file->get()));
  }
  channel_.send(Report::Started, ids);
  obeyOrders();

  std::optional<int> status;
  while (!status) status = serveOnce();

  child_.finish();
  gate_.reset();
  flush();
  return *status;
}

void Supervisor::stay() {
  if (!stays_) return;
  while (stays_) serveOnce();
  flush();
}

void Supervisor::kill() {
  child_.kill();
  stays_ = false;
}

std::optional<int> Supervisor::serveOnce() {
  if (inputEnded_ && pendingInput_.empty()) child_.input.close();
  std::array<pollfd, 6> watched{{
      {child_.output.get(), POLLIN, 0},
      {child_.errors.get(), POLLIN, 0},
      {pendingInput_.empty() ? -1 : child_.input.get(), POLLOUT, 0},
      {gate_ ? gate_->arrival() : -1, POLLIN, 0},
      {channel_.descriptor(), POLLIN, 0},
      {signals_.get(), POLLIN, 0},
  }};
  checked(TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)), "wait for the program");
  const auto& [output, errors, input, arrival, orders, signals] = watched;

  if (output.revents) relay(child_.output, Report::Stdout);
  if (errors.revents) relay(child_.errors, Report::Stderr);
  if (input.revents) feedInput();
  if (arrival.revents) {
    gate_->acknowledgeArrival();
    channel_.send(Report::RuntimeReady);
  }
  if (orders.revents) {
    if (channel_.receive()) {
      obeyOrders();
    } else if (!released_) {
      kill();
    }
  }
  return signals.revents ? handleSignal() : std::nullopt;
}

void Supervisor::obeyOrders() {
  while (auto frame = channel_.next()) {
    switch (frame->order) {
      case Order::Go:
        if (gate_) gate_->open();
        break;
      case Order::Input:
        if (!inputEnded_) pendingInput_ += frame->payload;
        inputEnded_ = inputEnded_ || frame->payload.empty();
        break;
      case Order::Flush:
        flush();
        channel_.send(Report::Flushed);
        break;
      case Order::Kill:
        kill();
        break;
      case Order::Release:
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
}

std::optional<int> Supervisor::handleSignal() {
  signalfd_siginfo signal{};
  checked(read(signals_.get(), &signal, sizeof signal), "read a signal");
  if (signal.ssi_signo == SIGCHLD) return child_.reap();

  // The terminal sends Ctrl+C and Ctrl+\ to the program as well, and what they mean is for the program to say.
  bool fromKeyboard = inTerminal_ && (signal.ssi_signo == SIGINT || signal.ssi_signo == SIGQUIT);
  if (!fromKeyboard) kill();
  return std::nullopt;
}

void Supervisor::feedInput() {
  ssize_t count = write(child_.input.get(), pendingInput_.data(), pendingInput_.size());
  if (count >= 0) {
    pendingInput_.erase(0, count);
  } else if (errno != EAGAIN) {
    pendingInput_.clear();
  }
}

size_t Supervisor::relay(Descriptor& stream, Report report) {
  std::array<char, 65536> buffer;
  // Before the read, so that bytes which have left the pipe are never uncounted.
  relayCount_++;
  if (gauge_) checked(pwrite(gauge_.get(), &relayCount_, sizeof relayCount_, 0), "count the output");
  const ssize_t count = std::max(ssize_t{0}, TEMP_FAILURE_RETRY(read(stream.get(), buffer.data(), buffer.size())));
  if (count == 0) stream.close();
  channel_.send(report, {buffer.data(), static_cast<size_t>(count)});
  return count;
}

// Relays what is in the pipes now. Their end is not waited for: a grandchild can keep them open, and keep writing.
void Supervisor::flush() {
  for (auto [stream, report] : {std::pair{&child_.output, Report::Stdout}, std::pair{&child_.errors, Report::Stderr}}) {
    int waiting = 0;
    ioctl(stream->get(), FIONREAD, &waiting);
    while (waiting > 0 && *stream) waiting -= static_cast<int>(relay(*stream, report));
  }
}

}  // namespace launcher
