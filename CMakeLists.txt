cmake_minimum_required(VERSION 3.25)
project(trawl VERSION 0.1.0 LANGUAGES CXX)

option(TRAWL_TESTS "Build the tests" ON)
option(TRAWL_PYTHON "Build the Python package" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A stage may use only those listed before it.
foreach(stage base value pattern syntax vector builtins plan check optimizer
              store state ingest sources exec semantic output engine cli server)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${stage}/CMakeLists.txt)
    add_subdirectory(src/${stage})
  endif()
endforeach()
add_subdirectory(src/modules)
add_subdirectory(library)
if(TRAWL_PYTHON)
  add_subdirectory(src/python)
endif()

if(TRAWL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
