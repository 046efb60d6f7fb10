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
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${SHARPSTEP_OUTPUT_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${SHARPSTEP_OUTPUT_DIR})

add_compile_options(-Wall -Wextra -Werror)
option(SHARPSTEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(SHARPSTEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(addon MODULE addon/addon.cpp addon/callbacks.cpp addon/calls.cpp
  addon/linux/interrupter.cpp addon/linux/system.cpp)
set_target_properties(addon PROPERTIES OUTPUT_NAME sharpstep PREFIX "" SUFFIX ".node")
target_include_directories(addon SYSTEM PRIVATE ${NODE_ADDON_API_DIR} ${NODE_API_HEADERS_DIR})
target_compile_definitions(addon PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_link_libraries(addon PRIVATE ${CMAKE_DL_LIBS})
# The runtime's threads may call back at any time, so the code must outlive the worker that loaded it.
target_link_options(addon PRIVATE -Wl,-z,nodelete)

add_subdirectory(launcher)
