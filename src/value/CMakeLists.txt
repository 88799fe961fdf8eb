trawl_stage(value USES trawl_base PRIVATE simdjson::simdjson Boost::headers)
trawl_embed(trawl_value schema_files network.schema)
