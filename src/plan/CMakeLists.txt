trawl_stage(plan USES trawl_builtins)
