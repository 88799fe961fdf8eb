trawl_stage(base USES fmt::fmt Threads::Threads PRIVATE PkgConfig::xxhash)
