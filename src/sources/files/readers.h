#pragma once

#include "check/data_literals.h"
#include "modules/declarations.h"

/// Each gives a file's value, or throws a std::runtime_error that says where it is wrong.
namespace trawl::sources {

struct Reading {
  const modules::SourceDeclaration& source;
  TypePool& types;
  Arena& arena;
};

check::TypedValue read_csv_file(std::string_view text, const Reading& reading);
check::TypedValue read_xlsx_file(std::string_view bytes, const Reading& reading);
check::TypedValue read_xml_file(const std::string& text, const Reading& reading);

}  // namespace trawl::sources
