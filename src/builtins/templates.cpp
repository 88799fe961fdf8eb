#include <array>

#include "base/decode_text.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "pattern/textfsm_machine.h"

namespace trawl::builtins {
namespace {

struct TemplateState final : KernelState {
  std::string source;
  std::optional<pattern::FsmTemplate> compiled;
  pattern::PythonRegex::Match match;
};

/// The checker has compiled the template too, so it has no mistake.
Value textfsm(const Call& call, std::string_view source, std::string_view text) {
  auto& state = state_of<TemplateState>(call);
  if (!state.compiled || state.source != source) {
    state.source = source;
    state.compiled.emplace(source);
  }
  return {pattern::run_template(*state.compiled, decode_text(std::string(text)), state.match,
                                call.arena)};
}

constexpr std::array kBuiltins{
    Builtin{
        .signature = "textfsm(template: String, text: String) -> List<T>",
        .doc =
            "The rows that a TextFSM template finds, with a field for each `Value`. The template "
            "must be a literal, or a constant that is one. Fails on the action `Error`.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<textfsm>,
    },
};

}  // namespace

Family templates() { return {"TextFSM templates", kBuiltins}; }

}  // namespace trawl::builtins
