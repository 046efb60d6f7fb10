// Calls from JavaScript into native code. The caller removes the arguments, so a function that takes fewer than
// kMaxArguments never notices the rest, and one signature serves every method.
#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "addon.h"

namespace sharpstep {
namespace {

constexpr std::size_t kMaxArguments = 12;
using Arguments = std::array<Word, kMaxArguments>;
template <typename Result>
using Function = Result (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

Word ToArgument(const Napi::Value& value) {
  if (value.IsNumber()) return ToWord(value);
  if (value.IsBigInt()) {
    bool lossless = false;
    return value.As<Napi::BigInt>().Uint64Value(&lossless);
  }
  void* data = nullptr;
  if (napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok) {
    throw Napi::TypeError::New(value.Env(), "A native argument must be a number, a bigint or a typed array");
  }
  return reinterpret_cast<Word>(data);
}

// Appends the JavaScript arguments from `first` on to the `count` that `arguments` holds, and calls.
template <typename Result = HResult>
Napi::Value Apply(Word function, Arguments arguments, std::size_t count, const Napi::CallbackInfo& info,
                  std::size_t first) {
  for (std::size_t index = first; index < info.Length(); index++) {
    if (count == kMaxArguments) throw Napi::RangeError::New(info.Env(), "Too many native arguments");
    arguments[count++] = ToArgument(info[index]);
  }
  BeforeNativeCall();
  return Napi::Number::New(info.Env(),
                           static_cast<double>(std::apply(reinterpret_cast<Function<Result>>(function), arguments)));
}

Word NonNull(const Napi::Value& value) {
  const Word pointer = ToWord(value);
  if (pointer == 0) throw Napi::Error::New(value.Env(), "A null or released native pointer was used");
  return pointer;
}

Napi::Value CallMethod(const Napi::CallbackInfo& info) {
  const Word object = NonNull(info[0]);
  return Apply(MethodAt(object, info[1].As<Napi::Number>().Uint32Value()), {object}, 1, info, 2);
}

Napi::Value CallFunction(const Napi::CallbackInfo& info) { return Apply(NonNull(info[0]), {}, 0, info, 1); }

Napi::Value CallForAddress(const Napi::CallbackInfo& info) { return Apply<Word>(NonNull(info[0]), {}, 0, info, 1); }

// Reals travel in registers of their own, so they need a signature of their own.
template <typename Real>
Napi::Value CallOnReals(const Napi::CallbackInfo& info) {
  const auto function = reinterpret_cast<Real (*)(Real, Real, Real)>(NonNull(info[0]));
  const auto at = [&](std::size_t index) {
    return static_cast<Real>(index < info.Length() ? info[index].As<Napi::Number>().DoubleValue() : 0);
  };
  return Napi::Number::New(info.Env(), function(at(1), at(2), at(3)));
}

thread_local std::vector<std::u16string> collected;

// Windows goes on only while the result is true. ICU ignores it.
int Collect(const char16_t* text) {
  collected.emplace_back(text);
  return 1;
}

// For a function that hands texts to the callback that is its first argument.
Napi::Value CallCollecting(const Napi::CallbackInfo& info) {
  collected.clear();
  auto outcome = Napi::Object::New(info.Env());
  outcome.Set("result", Apply(NonNull(info[0]), {reinterpret_cast<Word>(&Collect)}, 1, info, 1));
  auto texts = Napi::Array::New(info.Env());
  for (const auto& text : collected) texts.Set(texts.Length(), text);
  outcome.Set("texts", texts);
  return outcome;
}

}  // namespace

void ExportCalls(Napi::Env env, Napi::Object exports) {
  exports.Set("callMethod", Napi::Function::New<CallMethod>(env));
  exports.Set("callFunction", Napi::Function::New<CallFunction>(env));
  exports.Set("callForAddress", Napi::Function::New<CallForAddress>(env));
  exports.Set("callOnDoubles", Napi::Function::New<CallOnReals<double>>(env));
  exports.Set("callOnFloats", Napi::Function::New<CallOnReals<float>>(env));
  exports.Set("callCollecting", Napi::Function::New<CallCollecting>(env));
}

}  // namespace sharpstep
