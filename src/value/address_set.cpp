#include "value/address_set.h"

namespace trawl {

std::strong_ordering compare_sets(Word a, Word b) { return bytes_of(a) <=> bytes_of(b); }

}  // namespace trawl
