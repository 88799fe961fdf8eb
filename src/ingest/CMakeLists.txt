trawl_stage(ingest USES trawl_store PRIVATE trawl_pattern simdjson::simdjson)
