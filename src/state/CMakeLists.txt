trawl_stage(state USES trawl_store PRIVATE SQLite::SQLite3)
