trawl_stage(value USES trawl_base PRIVATE simdjson::simdjson)
trawl_embed(trawl_value schema_files network.schema)
