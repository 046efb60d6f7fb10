find_package(Threads REQUIRED)

add_executable(launcher ../protocol.cpp channel.cpp child.cpp main.cpp processes.cpp startup-gate.cpp supervisor.cpp)
target_compile_features(launcher PRIVATE cxx_std_20)
target_compile_options(launcher PRIVATE -Wall -Wextra -Werror)
target_link_libraries(launcher PRIVATE Threads::Threads)
