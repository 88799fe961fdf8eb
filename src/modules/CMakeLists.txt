# Libraries that are slow to load stay out of the program, each in a module that it loads on use.
foreach(module archive git odbc postgresql toml xlsx xml)
  add_library(trawl_${module} MODULE ${module}.cpp)
  target_include_directories(trawl_${module} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(trawl_${module} PRIVATE PkgConfig::${module})
  set_target_properties(trawl_${module} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(trawl trawl_${module})
  install(TARGETS trawl_${module} DESTINATION lib/trawl)
endforeach()
