trawl_stage(server USES trawl_cli trawl_state Boost::json
            PRIVATE CLI11::CLI11 OpenSSL::SSL PkgConfig::re2 PkgConfig::sodium
                    simdjson::simdjson SQLite::SQLite3)
trawl_embed(trawl_server server_files api/openapi.json)
trawl_embed(trawl_server catalog_files postgres/catalog.sql)
set_source_files_properties(api/monitoring_calls.cpp PROPERTIES
  COMPILE_DEFINITIONS TRAWL_VERSION="${PROJECT_VERSION}")
# These are slow to compile, and seldom run.
set_source_files_properties(commands/command_line.cpp http/client.cpp settings_file.cpp
  postgres/catalog.cpp postgres/translation.cpp PROPERTIES COMPILE_OPTIONS -O1)

# A program of its own, which `trawl` hands over to, so that `trawl run` loads none of the above.
add_executable(trawl-server main.cpp)
target_link_libraries(trawl-server PRIVATE trawl_server)
set_target_properties(trawl-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(trawl trawl-server)
install(TARGETS trawl-server DESTINATION lib/trawl)
