trawl_stage(check USES trawl_plan trawl_syntax PRIVATE trawl_pattern simdjson::simdjson)
