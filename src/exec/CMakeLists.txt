trawl_stage(exec USES trawl_plan PRIVATE TBB::tbb Boost::headers)
