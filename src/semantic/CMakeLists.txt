# toml++ is compiled in, where its shared library would slow the start of every command.
trawl_stage(semantic USES trawl_value PRIVATE trawl_syntax simdjson::simdjson ${LIBPG_QUERY})
trawl_embed(trawl_semantic semantic_files network.toml steps.nqe)
# It is slow to compile, and runs once.
set_source_files_properties(model_file.cpp PROPERTIES COMPILE_OPTIONS -O1)
