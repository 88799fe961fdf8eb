trawl_stage(optimizer USES trawl_plan)
