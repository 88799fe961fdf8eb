# trawl_stage(NAME [USES target...] [PRIVATE target...])
#
# Makes the library trawl_NAME from the source files in and under the current folder.
function(trawl_stage name)
  cmake_parse_arguments(stage "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(trawl_${name} STATIC ${sources})
  target_include_directories(trawl_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(trawl_${name} PUBLIC ${stage_USES} PRIVATE ${stage_PRIVATE})
endfunction()

# trawl_embed(TARGET FUNCTION FILE...)
#
# Builds files of the current folder into the program, as
# `std::span<const EmbeddedFile> trawl::FUNCTION()`. See src/base/embedded_file.h.
function(trawl_embed target function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${source} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
