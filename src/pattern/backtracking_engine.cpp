#include "pattern/backtracking_engine.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <atomic>
#include <mutex>

#include "pattern/regex_writer.h"

namespace trawl::pattern {
namespace {

template <auto Free>
struct Freeing {
  void operator()(auto* object) const { Free(object); }
};

template <class T, auto Free>
using Handle = std::unique_ptr<T, Freeing<Free>>;

template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

class PcreWriter final : public RegexWriter {
  std::string spell_line_form(RegexNode::Form form) const override {
    if (form == RegexNode::kLineStart) return R"((?<![^\n\r])(?!(?<=\r)\n))";
    if (form == RegexNode::kLineEnd) return R"((?![^\n\r])(?!(?<=\r)\n))";
    return R"((?>\r\n?|\n|)" + spell_set(rare_line_breaks()) + ')';
  }
};

pcre2_code* compile(std::string_view spelled, int& error) {
  PCRE2_SIZE offset = 0;
  return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(spelled.data()), spelled.size(), PCRE2_UTF,
                       &error, &offset, nullptr);
}

std::string describe(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

}  // namespace

struct BacktrackingEngine::Code {
  std::once_flag once;
  std::atomic<bool> ready = false;  ///< Far quicker to test than `once`.
  Handle<pcre2_code, pcre2_code_free> code;
  bool native = false;
};

struct BacktrackingEngine::Scratch::Handles {
  Handle<pcre2_match_context, pcre2_match_context_free> context{
      allocated(pcre2_match_context_create(nullptr))};
  Handle<pcre2_match_data, pcre2_match_data_free> data;
  Handle<pcre2_jit_stack, pcre2_jit_stack_free> stack;
  size_t groups = 0;
  uint32_t step_limit = 0;

  void prepare(size_t wanted_groups, uint32_t wanted_limit) {
    if (wanted_groups > groups) {
      data.reset(allocated(pcre2_match_data_create(wanted_groups, nullptr)));
      groups = wanted_groups;
    }
    if (wanted_limit != step_limit) pcre2_set_match_limit(context.get(), step_limit = wanted_limit);
  }

  /// False if it is as large as it gets.
  bool enlarge_stack() {
    constexpr size_t kLargestStack = size_t{64} << 20;
    if (stack != nullptr) return false;
    stack.reset(allocated(pcre2_jit_stack_create(kLargestStack, kLargestStack, nullptr)));
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
    return true;
  }
};

BacktrackingEngine::Scratch::Scratch() : handles_(std::make_unique<Handles>()) {}
BacktrackingEngine::Scratch::~Scratch() = default;

BacktrackingEngine::BacktrackingEngine(const RegexNode& root)
    : spelled_(PcreWriter().unit(root)), codes_(std::make_unique<std::array<Code, 2>>()) {
  // The anchored form is the larger, so if that compiles, both do.
  int error = 0;
  Code& whole = (*codes_)[static_cast<size_t>(Anchoring::kWhole)];
  whole.code.reset(compile("\\A" + spelled_ + "\\z", error));
  if (whole.code == nullptr) problem_ = describe(error);
}

BacktrackingEngine::BacktrackingEngine(std::string spelled)
    : spelled_(std::move(spelled)), codes_(std::make_unique<std::array<Code, 2>>()) {
  int error = 0;
  Code& search = (*codes_)[static_cast<size_t>(Anchoring::kSearch)];
  search.code.reset(compile(spelled_, error));
  if (search.code == nullptr) problem_ = describe(error);
}

BacktrackingEngine::~BacktrackingEngine() = default;

Outcome BacktrackingEngine::match(std::string_view text, size_t from, Anchoring anchoring,
                                  uint32_t step_limit, std::span<GroupSpan> groups,
                                  Scratch& scratch) const {
  Code& code = (*codes_)[static_cast<size_t>(anchoring)];
  if (!code.ready.load(std::memory_order_acquire)) {
    std::call_once(code.once, [&] {
      int error = 0;
      if (code.code == nullptr) code.code.reset(allocated(compile(spelled_, error)));
      code.native = pcre2_jit_compile(code.code.get(), PCRE2_JIT_COMPLETE) == 0;
      code.ready.store(true, std::memory_order_release);
    });
  }
  Scratch::Handles& handles = *scratch.handles_;
  handles.prepare(groups.size(), step_limit);
  const auto run = code.native ? pcre2_jit_match : pcre2_match;
  int result = 0;
  do {
    result = run(code.code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from,
                 PCRE2_NO_UTF_CHECK, handles.data.get(), handles.context.get());
  } while (result == PCRE2_ERROR_JIT_STACKLIMIT && handles.enlarge_stack());
  if (result < 0) return result == PCRE2_ERROR_NOMATCH ? Outcome::kNoMatch : Outcome::kGaveUp;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(handles.data.get());
  // The result counts the groups up to the last that is set; it is 0 if they did not all fit.
  const size_t set = result == 0 ? groups.size() : result;
  for (size_t i = 0; i < groups.size(); ++i) {
    groups[i] = i < set ? GroupSpan{offsets[2 * i], offsets[2 * i + 1]} : GroupSpan{};
  }
  return Outcome::kMatch;
}

}  // namespace trawl::pattern
