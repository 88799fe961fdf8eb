# Benchmarks of what is too quick to time from outside the program.
add_executable(plan_cache_bench plan_cache.cpp)
target_link_libraries(plan_cache_bench PRIVATE trawl_engine)
