find_package(GTest REQUIRED)

# Tests spend their time in the product, so their own code is built for a quick compile.
add_compile_options(-O0)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# One program for each folder of unit/, which is named after the stage that it tests.
file(GLOB stages RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(stage IN LISTS stages)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${stage}/*.cpp)
  add_executable(${stage}_test ${sources})
  target_link_libraries(${stage}_test PRIVATE trawl_${stage} GTest::gmock GTest::gtest_main)
  add_test(NAME unit/${stage} COMMAND ${stage}_test --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# The reference evaluator, and the ways to run a query that must agree with it.
add_library(oracle STATIC oracle/reference.cpp oracle/variants.cpp)
target_link_libraries(oracle PUBLIC trawl_engine)
target_compile_options(oracle PRIVATE -O1)

add_executable(query_test queries/main.cpp queries/query_file.cpp)
target_link_libraries(query_test PRIVATE oracle simdjson::simdjson GTest::gmock)
add_test(NAME queries COMMAND query_test --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

file(GLOB sources CONFIGURE_DEPENDS random/*.cpp)
add_executable(random_test ${sources})
target_link_libraries(random_test PRIVATE oracle GTest::gmock GTest::gtest_main)
target_compile_options(random_test PRIVATE -O1)
add_test(NAME random COMMAND random_test --gtest_brief=1)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.nqe)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  add_test(NAME examples/${name} COMMAND trawl run --demo ${example} --format jsonl)
  # Each finds something in the demo.
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^{\"")
endforeach()

# The real program, as users run it.
# The system's Python is the one that sees python3-textfsm.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME cli COMMAND ${SYSTEM_PYTHON} -B -m unittest discover
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(cli PROPERTIES ENVIRONMENT TRAWL=${PROJECT_BINARY_DIR}/trawl)

add_test(NAME sources COMMAND ${SYSTEM_PYTHON} -B -m unittest discover
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/sources)
set_tests_properties(sources PROPERTIES ENVIRONMENT
  "TRAWL=${PROJECT_BINARY_DIR}/trawl;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli:${CMAKE_CURRENT_SOURCE_DIR}/server")

add_test(NAME server COMMAND ${SYSTEM_PYTHON} -B -m unittest discover
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/server)
set_tests_properties(server PROPERTIES
  ENVIRONMENT "TRAWL=${PROJECT_BINARY_DIR}/trawl;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/cli")

if(TRAWL_PYTHON)
  add_subdirectory(python)
endif()
