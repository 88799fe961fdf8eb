trawl_stage(cli USES trawl_engine PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS TRAWL_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1)  # CLI11 is slow to compile, and runs once.

add_executable(trawl main.cpp)
target_link_libraries(trawl PRIVATE trawl_cli)
set_target_properties(trawl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS trawl)
