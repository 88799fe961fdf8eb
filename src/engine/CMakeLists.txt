trawl_stage(engine USES trawl_check trawl_optimizer trawl_exec trawl_ingest trawl_output
            PRIVATE trawl_library PkgConfig::re2)
