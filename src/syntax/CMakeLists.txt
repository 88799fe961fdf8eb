trawl_stage(syntax USES trawl_base)
