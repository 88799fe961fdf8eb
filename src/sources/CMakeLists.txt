trawl_stage(sources USES trawl_check PRIVATE SQLite::SQLite3 PkgConfig::re2 simdjson::simdjson)
