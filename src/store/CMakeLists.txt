trawl_stage(store USES trawl_value PRIVATE trawl_vector PkgConfig::xxhash PkgConfig::zstd)
