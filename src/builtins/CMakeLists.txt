trawl_stage(builtins USES trawl_pattern trawl_vector)
