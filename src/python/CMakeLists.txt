# The Python package, whole, in python/ of the build folder.

set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build the package for")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h REQUIRED)
set(package ${PROJECT_BINARY_DIR}/python/trawl)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(trawl_python MODULE WITH_SOABI ${sources})
target_include_directories(trawl_python SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
target_compile_definitions(trawl_python PRIVATE TRAWL_VERSION="${PROJECT_VERSION}")
target_link_libraries(trawl_python PRIVATE trawl_engine)
set_target_properties(trawl_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
set_source_files_properties(module.cpp PROPERTIES COMPILE_OPTIONS -O1)  # pybind11 is slow to compile.
add_dependencies(trawl_python trawl_archive trawl_git)

file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/trawl/*.py*
                                  ${PROJECT_SOURCE_DIR}/python/trawl/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files ITEMS ${PROJECT_BINARY_DIR}/trawl_archive.so
                                  ${PROJECT_BINARY_DIR}/trawl_git.so)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# What setup.py adds to a wheel.
install(TARGETS trawl_python trawl_archive trawl_git
        LIBRARY DESTINATION trawl COMPONENT python EXCLUDE_FROM_ALL)
