# Writes OUTPUT, a source file whose FUNCTION returns the contents of FILES.

set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${path} text)
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"base/embedded_file.h\"

namespace trawl {

std::span<const EmbeddedFile> ${FUNCTION}() {
  using std::string_view_literals::operator\"\"sv;
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}

}  // namespace trawl
")
