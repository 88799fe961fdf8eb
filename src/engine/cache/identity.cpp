#include "engine/cache/identity.h"

#include "syntax/normal_form.h"
#include "value/text_form.h"

namespace trawl::engine {

std::string identity_of(const Query& query) {
  std::string sizes;
  std::string parts;
  for (uint32_t file = 0; file < query.sources().size(); ++file) {
    syntax::append_tokens(query.sources()[file], parts);
    sizes += std::to_string(parts.size()) + ' ';
  }
  ByteBuffer arguments;
  for (const plan::QueryParameter& parameter : query.plan().parameters) {
    const plan::Slot& slot = query.plan().slots[parameter.slot];
    append_json(no_snapshot(), slot.type, slot.value, arguments);
    arguments.push_back(',');
  }
  parts += arguments.view();
  return sizes + std::to_string(parts.size()) + ':' + parts;
}

}  // namespace trawl::engine
