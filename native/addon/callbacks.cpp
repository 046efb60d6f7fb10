// A COM object whose interfaces JavaScript describes. Each of its methods copies its arguments into a queue and
// returns at once; JavaScript takes them from there, on its own thread.
//
// A method is described by one letter for each argument: `o` an object (a reference is added), `i` a 32-bit integer,
// `s` a UTF-16 string, and `-` one to leave out. It returns S_OK, or S_FALSE if an `!` follows the letters.
#include <array>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include "addon.h"

namespace sharpstep {
namespace {

constexpr HResult kFalse = 1;
constexpr std::size_t kUnknownSlots = 3;
constexpr std::size_t kMaxMethods = 32;
constexpr std::size_t kMaxArguments = 5;

struct Call {
  std::size_t interface;
  std::size_t method;
  std::vector<std::variant<Word, std::u16string>> arguments;
};

struct Receiver;

// What a pointer to one interface points at.
struct Facet {
  const Word* methods;
  Receiver* receiver;
  std::size_t index;
  InterfaceId id;
  std::vector<std::string> signatures;
};

// Never freed: the runtime's library may call it until the process ends.
struct Receiver {
  std::deque<Facet> facets;
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<Call> calls;
  Napi::ThreadSafeFunction wake;
  bool listening = true;
  bool polling = false;
};

HResult QueryInterface(Facet* self, const InterfaceId* id, Facet** result) {
  for (Facet& facet : self->receiver->facets) {
    if (*id == facet.id || *id == kUnknownId) {
      *result = &facet;
      return 0;
    }
  }
  *result = nullptr;
  return kNoInterface;
}

std::uint32_t CountReferences(Facet*) { return 1; }

HResult Enqueue(const Facet& facet, std::size_t method, const std::array<Word, kMaxArguments>& words) {
  Call call{facet.index, method, {}};
  const std::string& signature = facet.signatures.at(method);
  for (std::size_t index = 0; index < signature.size(); index++) {
    const Word word = words.at(index);
    if (signature[index] == 'i') {
      call.arguments.emplace_back(Word{static_cast<std::uint32_t>(word)});
    } else if (signature[index] == 's') {
      call.arguments.emplace_back(std::u16string(word == 0 ? u"" : reinterpret_cast<const char16_t*>(word)));
    } else if (signature[index] == 'o') {
      if (word != 0) reinterpret_cast<std::uint32_t (*)(Word)>(MethodAt(word, 1))(word);
      call.arguments.emplace_back(word);
    }
  }
  Receiver& receiver = *facet.receiver;
  const std::lock_guard lock(receiver.mutex);
  receiver.calls.push_back(std::move(call));
  receiver.arrived.notify_one();
  if (receiver.listening && !receiver.polling) receiver.wake.NonBlockingCall();
  return signature.ends_with('!') ? kFalse : 0;
}

// These arguments travel in registers or in the caller's frame, so reading one that the caller did not pass is
// harmless.
template <std::size_t Method>
HResult Receive(Facet* self, Word a, Word b, Word c, Word d, Word e) {
  return Enqueue(*self, Method, {a, b, c, d, e});
}

template <std::size_t... Method>
std::array<Word, kUnknownSlots + kMaxMethods> MethodTable(std::index_sequence<Method...>) {
  return {reinterpret_cast<Word>(&QueryInterface), reinterpret_cast<Word>(&CountReferences),
          reinterpret_cast<Word>(&CountReferences), reinterpret_cast<Word>(&Receive<Method>)...};
}

void AddFacet(Receiver& receiver, const Napi::Object& description) {
  static const auto methods = MethodTable(std::make_index_sequence<kMaxMethods>());
  const auto id = description.Get("id").As<Napi::Uint8Array>();
  const auto signatures = description.Get("signatures").As<Napi::Array>();
  Facet facet{methods.data(), &receiver, receiver.facets.size(), {}, {}};
  if (id.ByteLength() != facet.id.size() || signatures.Length() > kMaxMethods) {
    throw Napi::RangeError::New(description.Env(), "A callback interface has a bad id or too many methods");
  }
  std::memcpy(facet.id.data(), id.Data(), facet.id.size());
  for (std::uint32_t index = 0; index < signatures.Length(); index++) {
    facet.signatures.push_back(signatures.Get(index).As<Napi::String>());
  }
  receiver.facets.push_back(std::move(facet));
}

Napi::Value ToObject(Napi::Env env, const Call& call) {
  auto arguments = Napi::Array::New(env);
  for (const auto& argument : call.arguments) {
    const Word* word = std::get_if<Word>(&argument);
    arguments.Set(arguments.Length(),
                  word ? FromWord(env, *word) : Napi::String::New(env, std::get<std::u16string>(argument)));
  }
  auto result = Napi::Object::New(env);
  result.Set("interface", FromWord(env, call.interface));
  result.Set("method", FromWord(env, call.method));
  result.Set("arguments", arguments);
  return result;
}

Napi::Value Take(Receiver& receiver, const Napi::CallbackInfo& info) {
  const std::chrono::milliseconds patience(info[0].As<Napi::Number>().Int64Value());
  std::unique_lock lock(receiver.mutex);
  const auto ready = [&] { return !receiver.calls.empty(); };
  if (patience.count() > 0) receiver.arrived.wait_for(lock, patience, ready);
  if (!ready()) return info.Env().Undefined();
  const Call call = std::move(receiver.calls.front());
  receiver.calls.pop_front();
  lock.unlock();
  return ToObject(info.Env(), call);
}

// Waits for a call without going to sleep, and takes nothing. No wake follows for one that comes meanwhile.
Napi::Value Poll(Receiver& receiver, const Napi::CallbackInfo& info) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::milliseconds(info[0].As<Napi::Number>().Int64Value());
  for (;; std::this_thread::yield()) {
    const std::unique_lock lock(receiver.mutex, std::try_to_lock);
    if (!lock) continue;
    receiver.polling = receiver.calls.empty() && Clock::now() < end;
    if (!receiver.polling) return Napi::Boolean::New(info.Env(), !receiver.calls.empty());
  }
}

Napi::Value CreateReceiver(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto descriptions = info[0].As<Napi::Array>();
  auto* receiver = new Receiver();
  for (std::uint32_t index = 0; index < descriptions.Length(); index++) {
    AddFacet(*receiver, descriptions.Get(index).As<Napi::Object>());
  }
  receiver->wake = Napi::ThreadSafeFunction::New(env, info[1].As<Napi::Function>(), "callbacks", 0, 1, [=](Napi::Env) {
    const std::lock_guard lock(receiver->mutex);
    receiver->listening = false;
  });

  auto result = Napi::Object::New(env);
  result.Set("pointer", FromWord(env, reinterpret_cast<Word>(&receiver->facets.at(0))));
  result.Set("take", Napi::Function::New(env, [=](const Napi::CallbackInfo& call) { return Take(*receiver, call); }));
  result.Set("poll", Napi::Function::New(env, [=](const Napi::CallbackInfo& call) { return Poll(*receiver, call); }));
  return result;
}

}  // namespace

void ExportCallbacks(Napi::Env env, Napi::Object exports) {
  exports.Set("createReceiver", Napi::Function::New<CreateReceiver>(env));
}

}  // namespace sharpstep
