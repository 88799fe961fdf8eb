# Every library is a Debian package; scripts/setup names them.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)

pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive zlib)
pkg_check_modules(git REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(lua REQUIRED lua5.4-c++)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# Built as C++, so that its errors unwind our frames; static, so that it costs no time to load.
find_library(LIBLUA liblua5.4-c++.a REQUIRED)
find_library(LIBPG_QUERY libpg_query.a REQUIRED)
find_library(LIBCSV csv REQUIRED)
