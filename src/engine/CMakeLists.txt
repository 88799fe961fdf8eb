if(NOT TARGET trawl_exec OR NOT TARGET trawl_optimizer)
  return()
endif()
trawl_stage(engine USES trawl_check trawl_optimizer trawl_exec trawl_ingest trawl_output)
