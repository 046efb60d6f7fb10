set(sources affinity.cpp block-reuse.cpp faults.cpp imports.cpp interrupter.cpp messages.cpp read-cache.cpp system.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
target_sources(addon PRIVATE ${sources})
target_link_libraries(addon PRIVATE ${CMAKE_DL_LIBS})
# The runtime's threads may call back at any time, so the code must outlive the worker that loaded it.
target_link_options(addon PRIVATE -Wl,-z,nodelete)
