# The checks, reports and modules that are built into the program.
add_library(trawl_library STATIC)
target_link_libraries(trawl_library PRIVATE trawl_base)
file(GLOB_RECURSE queries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.nqe)
trawl_embed(trawl_library library_files ${queries})
