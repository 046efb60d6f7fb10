// A Windows library imports by its exporter's file name, and Node-API may be exported by node.exe, Code.exe or any
// other host. So the addon has these functions itself, and each passes its call on to the running executable's. The
// linker names any that is missing here.
#include <windows.h>

#include <cstdint>

namespace {

using Word = std::uintptr_t;

template <typename Function>
Function* OfHost(const char* name) {
  return reinterpret_cast<Function*>(reinterpret_cast<Word>(GetProcAddress(GetModuleHandleW(nullptr), name)));
}

}  // namespace

// The arguments are integers and pointers. The caller removes them, so those beyond a function's own do no harm.
#define FORWARD(name)                                                                                            \
  extern "C" Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k) { \
    static const auto function = OfHost<decltype(name)>(#name);                                                  \
    return function(a, b, c, d, e, f, g, h, i, j, k);                                                            \
  }

extern "C" Word napi_create_double(Word env, double value, Word result) {
  static const auto function = OfHost<decltype(napi_create_double)>("napi_create_double");
  return function(env, value, result);
}

FORWARD(napi_add_finalizer)
FORWARD(napi_async_destroy)
FORWARD(napi_call_function)
FORWARD(napi_call_threadsafe_function)
FORWARD(napi_close_callback_scope)
FORWARD(napi_close_escapable_handle_scope)
FORWARD(napi_close_handle_scope)
FORWARD(napi_create_array)
FORWARD(napi_create_error)
FORWARD(napi_create_function)
FORWARD(napi_create_object)
FORWARD(napi_create_range_error)
FORWARD(napi_create_reference)
FORWARD(napi_create_string_utf16)
FORWARD(napi_create_string_utf8)
FORWARD(napi_create_threadsafe_function)
FORWARD(napi_create_type_error)
FORWARD(napi_define_properties)
FORWARD(napi_delete_reference)
FORWARD(napi_escape_handle)
FORWARD(napi_fatal_error)
FORWARD(napi_get_and_clear_last_exception)
FORWARD(napi_get_array_length)
FORWARD(napi_get_boolean)
FORWARD(napi_get_cb_info)
FORWARD(napi_get_element)
FORWARD(napi_get_last_error_info)
FORWARD(napi_get_named_property)
FORWARD(napi_get_property)
FORWARD(napi_get_reference_value)
FORWARD(napi_get_typedarray_info)
FORWARD(napi_get_undefined)
FORWARD(napi_get_value_bigint_uint64)
FORWARD(napi_get_value_double)
FORWARD(napi_get_value_int32)
FORWARD(napi_get_value_int64)
FORWARD(napi_get_value_string_utf16)
FORWARD(napi_get_value_string_utf8)
FORWARD(napi_get_value_uint32)
FORWARD(napi_has_property)
FORWARD(napi_is_exception_pending)
FORWARD(napi_is_typedarray)
FORWARD(napi_open_escapable_handle_scope)
FORWARD(napi_open_handle_scope)
FORWARD(napi_set_element)
FORWARD(napi_set_named_property)
FORWARD(napi_throw)
FORWARD(napi_typeof)
