target_sources(addon PRIVATE ${CMAKE_CURRENT_LIST_DIR}/node-api.cpp ${CMAKE_CURRENT_LIST_DIR}/system.cpp)
