trawl_stage(ingest USES trawl_store PRIVATE trawl_pattern Boost::headers PkgConfig::re2 simdjson::simdjson)

file(GLOB_RECURSE demo RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS demo/*)
trawl_embed(trawl_ingest demo_files ${demo})
