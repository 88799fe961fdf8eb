trawl_stage(pattern USES trawl_value PRIVATE PkgConfig::pcre2 PkgConfig::re2)
