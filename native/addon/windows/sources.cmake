set(sources node-api.cpp read-cache.cpp system.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
target_sources(addon PRIVATE ${sources})
