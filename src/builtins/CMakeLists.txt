trawl_stage(builtins USES trawl_vector)
