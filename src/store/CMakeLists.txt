trawl_stage(store USES trawl_value PRIVATE PkgConfig::zstd TBB::tbb)
