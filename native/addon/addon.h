#pragma once

#include <napi.h>

#include <array>
#include <cstdint>

namespace sharpstep {

// Every argument of ICorDebug is an integer or a pointer, and travels in one of these.
using Word = std::uintptr_t;
using HResult = std::int32_t;
using InterfaceId = std::array<std::uint8_t, 16>;

constexpr HResult kNoInterface = static_cast<HResult>(0x80004002);
constexpr InterfaceId kUnknownId = {0, 0, 0, 0, 0, 0, 0, 0, 0xC0, 0, 0, 0, 0, 0, 0, 0x46};

// User-space addresses have 47 bits, so a JavaScript number holds one exactly.
inline Word ToWord(const Napi::Value& value) { return static_cast<Word>(value.As<Napi::Number>().Int64Value()); }
inline Napi::Value FromWord(Napi::Env env, Word word) { return Napi::Number::New(env, static_cast<double>(word)); }

inline Word MethodAt(Word object, std::uint32_t slot) { return (*reinterpret_cast<Word**>(object))[slot]; }

void ExportCalls(Napi::Env env, Napi::Object exports);
void ExportCallbacks(Napi::Env env, Napi::Object exports);
void ExportDataTarget(Napi::Env env, Napi::Object exports);

// Each system's folder defines these two. Its exports include openLibrary, findExport and exitNow.
void ExportSystem(Napi::Env env, Napi::Object exports);
void BeforeNativeCall();

}  // namespace sharpstep
