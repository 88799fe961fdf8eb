trawl_stage(base USES fmt::fmt Threads::Threads PRIVATE ICU::uc PkgConfig::xxhash ${LIBCSV})
