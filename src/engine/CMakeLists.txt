trawl_stage(engine USES trawl_check trawl_optimizer trawl_exec trawl_ingest trawl_output trawl_state
                 trawl_semantic trawl_sources
            PRIVATE trawl_library PkgConfig::re2 simdjson::simdjson ${LIBLUA} ${CMAKE_DL_LIBS})
target_include_directories(trawl_engine SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
