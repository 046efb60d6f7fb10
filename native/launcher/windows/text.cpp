#include "text.h"

#include <algorithm>
#include <stdexcept>

#include "handle.h"

namespace launcher {

namespace {

// Backslashes are special only before a quote.
std::string quoted(const std::string& argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\v\"") == argument.npos) return argument;
  std::string result = "\"";
  size_t backslashes = 0;
  for (char character : argument) {
    if (character == '"') result.append(backslashes + 1, '\\');
    backslashes = character == '\\' ? backslashes + 1 : 0;
    result += character;
  }
  return result.append(backslashes, '\\') + '"';
}

}  // namespace

std::wstring widen(std::string_view text, UINT codePage) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(codePage, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                   static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

void fail(const std::string& what) {
  const DWORD code = GetLastError();
  std::wstring reason(512, L'\0');
  constexpr DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS;
  reason.resize(FormatMessageW(flags, nullptr, code, 0, reason.data(), static_cast<DWORD>(reason.size()), nullptr));
  reason.erase(reason.find_last_not_of(L" .\r\n") + 1);
  throw std::runtime_error(what + ": " + (reason.empty() ? "error " + std::to_string(code) : narrow(reason)));
}

std::wstring commandLineOf(const std::vector<std::string>& arguments) {
  std::string line;
  for (const auto& argument : arguments) line += (line.empty() ? "" : " ") + quoted(argument);
  return widen(line);
}

std::wstring environmentBlockOf(const std::vector<std::string>& variables) {
  std::vector<std::wstring> entries;
  for (const auto& variable : variables) entries.push_back(widen(variable));
  // Windows asks for the block to be sorted by name, without regard to case.
  std::sort(entries.begin(), entries.end(), [](const std::wstring& one, const std::wstring& other) {
    return CompareStringOrdinal(one.data(), static_cast<int>(one.find(L'=', 1)), other.data(),
                                static_cast<int>(other.find(L'=', 1)), TRUE) == CSTR_LESS_THAN;
  });
  std::wstring block;
  for (const auto& entry : entries) block.append(entry).push_back(L'\0');
  return block + L'\0';
}

}  // namespace launcher
