trawl_stage(output USES trawl_vector)
