trawl_stage(vector USES trawl_value PRIVATE Boost::headers)
