cmake_minimum_required(VERSION 3.18)
project(sharpstep LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

foreach(required NODE_ADDON_API_DIR NODE_API_HEADERS_DIR SHARPSTEP_OUTPUT_DIR)
  if(NOT DEFINED ${required})
    message(FATAL_ERROR "${required} is not set. Build with `npm run build`.")
  endif()
endforeach()
# The empty expression keeps Visual Studio's generator from adding a folder for the configuration.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${SHARPSTEP_OUTPUT_DIR}$<0:>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${SHARPSTEP_OUTPUT_DIR}$<0:>)

# Off by default, since another compiler's warning must not break an install.
option(SHARPSTEP_WERROR "Treat warnings as errors" OFF)
if(MSVC)
  add_compile_options(/W3 /EHsc /utf-8 $<$<BOOL:${SHARPSTEP_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra $<$<BOOL:${SHARPSTEP_WERROR}>:-Werror>)
endif()

option(SHARPSTEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(SHARPSTEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
elseif(WIN32)
  # A packed build needs no library that Windows itself lacks.
  add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX _WIN32_WINNT=0x0A00 NAPI_EXTERN=)
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)
  if(NOT MSVC)
    # GCC 12 finds overlaps in its own std::wstring that are none.
    add_compile_options(-Wno-restrict)
    add_link_options(-static -s -Wl,--gc-sections)
  endif()
else()
  # With its own C++ library inside, hidden from Node's, a packed build loads whatever libstdc++ a system has. libgcc stays
  # outside: its static form would need a newer glibc. Some distributions have no static libstdc++ by default.
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ HAS_STATIC_LIBSTDCXX)
  if(HAS_STATIC_LIBSTDCXX)
    add_link_options(-static-libstdc++ -Wl,--exclude-libs,ALL)
  endif()
  add_link_options(-Wl,--gc-sections -Wl,--as-needed)
endif()

add_library(addon MODULE addon/addon.cpp addon/callbacks.cpp addon/calls.cpp addon/data-target.cpp)
set_target_properties(addon PROPERTIES OUTPUT_NAME sharpstep PREFIX "" SUFFIX ".node")
target_include_directories(addon SYSTEM PRIVATE ${NODE_ADDON_API_DIR} ${NODE_API_HEADERS_DIR})
target_compile_definitions(addon PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)

# Each system has a folder for its part of the addon, one for its launcher, and one for its part of the gate.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
include(addon/${system}/sources.cmake)
add_subdirectory(launcher/${system})

file(GLOB gate_sources gate/${system}/*.cpp)
add_library(gate MODULE gate/gate.cpp ${gate_sources})
set_target_properties(gate PROPERTIES OUTPUT_NAME sharpstep-gate PREFIX "")
target_compile_definitions(gate PRIVATE _CRT_SECURE_NO_WARNINGS)
if(SHARPSTEP_SANITIZE)
  # It is loaded into programs, which have no sanitizer's runtime.
  target_compile_options(gate PRIVATE -fno-sanitize=all)
  target_link_options(gate PRIVATE -fno-sanitize=all)
endif()
