#pragma once

#include <memory>

#include "modules/database.h"

namespace trawl::sources {

/// This driver is no module, since the program has the library anyway.
std::unique_ptr<modules::Connection> connect_to_sqlite(const std::string& path);

/// Throws a std::runtime_error that names them all, unless there is just one.
std::string only_sqlite_table(modules::Connection& connection, const modules::Poll& poll);

}  // namespace trawl::sources
