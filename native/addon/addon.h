#pragma once

#include <napi.h>

#include <cstdint>

namespace sharpstep {

// Every argument of ICorDebug is an integer or a pointer, and travels in one of these.
using Word = std::uintptr_t;
using HResult = std::int32_t;

// User-space addresses have 47 bits, so a JavaScript number holds one exactly.
inline Word ToWord(const Napi::Value& value) { return static_cast<Word>(value.As<Napi::Number>().Int64Value()); }
inline Napi::Value FromWord(Napi::Env env, Word word) { return Napi::Number::New(env, static_cast<double>(word)); }

inline Word MethodAt(Word object, std::uint32_t slot) { return (*reinterpret_cast<Word**>(object))[slot]; }

void ExportCalls(Napi::Env env, Napi::Object exports);
void ExportCallbacks(Napi::Env env, Napi::Object exports);

// Each system's folder defines these two. Its exports include openLibrary, findExport and exitNow.
void ExportSystem(Napi::Env env, Napi::Object exports);
void BeforeNativeCall();

}  // namespace sharpstep
