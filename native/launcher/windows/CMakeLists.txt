add_executable(launcher ../protocol.cpp channel.cpp child.cpp main.cpp pipes.cpp startup-gate.cpp supervisor.cpp text.cpp)
target_link_libraries(launcher PRIVATE advapi32)
