trawl_stage(store USES trawl_value PRIVATE PkgConfig::xxhash PkgConfig::zstd TBB::tbb)
