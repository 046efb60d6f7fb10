#include "protocol.h"

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace launcher {

namespace {
constexpr size_t headerSize = 1 + sizeof(uint32_t);
}

Command Command::parse(std::string_view payload) {
  std::vector<std::string> fields;
  for (size_t end; (end = payload.find('\0')) != payload.npos; payload.remove_prefix(end + 1)) {
    fields.emplace_back(payload.substr(0, end));
  }
  constexpr size_t fixedFields = 5;
  size_t count = std::stoul(fields.at(fixedFields - 1));
  if (count == 0 || count > fields.size() - fixedFields) throw std::runtime_error("the launch order is malformed");
  auto arguments = fields.begin() + fixedFields;
  auto environment = arguments + count;
  return {fields[0] == "1", fields[1] != "0",         fields[1] == "2",           fields[2],
          fields[3],        {arguments, environment}, {environment, fields.end()}};
}

std::string encodeFrame(Report report, std::string_view payload) {
  auto length = static_cast<uint32_t>(payload.size());
  std::string frame(headerSize, static_cast<char>(report));
  std::memcpy(&frame[1], &length, sizeof length);
  return frame.append(payload);
}

std::optional<Frame> takeFrame(std::string& received) {
  if (received.size() < headerSize) return std::nullopt;
  uint32_t length;
  std::memcpy(&length, &received[1], sizeof length);
  if (received.size() < headerSize + length) return std::nullopt;
  Frame frame{static_cast<Order>(received[0]), received.substr(headerSize, length)};
  received.erase(0, headerSize + length);
  return frame;
}

}  // namespace launcher
