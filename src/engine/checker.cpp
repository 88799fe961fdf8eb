#include "engine/checker.h"

#include <algorithm>
#include <chrono>

#include "engine/collect.h"
#include "engine/coverage.h"
#include "engine/source_catalog.h"
#include "syntax/doc_comment.h"

namespace trawl::engine {
namespace {

using output::CheckResult;
using output::Verdict;

bool is_report(const Query& query) {
  const syntax::DocComment doc = syntax::first_doc_comment(query.sources()[0]);
  return std::ranges::count(doc.tags, "report", &syntax::DocComment::Tag::name) > 0;
}

/// A file that exports nothing either is more likely a check that lost its query.
bool is_only_a_module(const Query& query) {
  const syntax::SourceFile& file = query.sources()[0];
  const auto is_export = [&](const syntax::Token& token) {
    return file.spelling(token) == "export";
  };
  const auto is_other_error = [](const syntax::Diagnostic& found) {
    return found.is_error() && found.code != syntax::Code::kNoQuery;
  };
  return !query.compiled() && std::ranges::none_of(query.diagnostics(), is_other_error) &&
         std::ranges::any_of(file.tokens, is_export);
}

std::optional<size_t> violation_column(const Query& query) {
  const TypeRef row = query.plan().main->type->element;
  const std::optional<size_t> column = row->find("violation");
  return column && row->fields[*column].type->is(TypeKind::kBool) ? column : std::nullopt;
}

[[noreturn]] void reject(Error::Kind kind, const syntax::Diagnostic& mistake, const Query& query) {
  throw Error(kind, query.sources().location(mistake.span) + ": " + mistake.message +
                        (mistake.advice.empty() ? "" : "; " + mistake.advice));
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace

void describe_check(const Query& query, CheckResult& result) {
  const syntax::DocComment doc = syntax::first_doc_comment(query.sources()[0]);
  result.intent = on_one_line(doc.tag("intent"));
  result.description = on_one_line(doc.tag("description"));
  const std::string_view severity = doc.tag("severity");
  result.severity = severity == "warning" || severity == "note" ? severity : "error";
}

Checker::Checker(const View* snapshot, CheckOptions options)
    : snapshot_(snapshot),
      options_(std::move(options)),
      mask_(snapshot),
      waivers_(snapshot, options_.query.catalog) {
  options_.query.shared_arguments = true;
  report_.masked = !options_.show_secrets;
}

void Checker::add(const QueryFile& file) {
  attempt(file, [&] { return file.read(); });
}

void Checker::add(const QueryText& text) {
  attempt({text.name}, [&] { return text; });
}

void Checker::attempt(const QueryFile& file, const std::function<QueryText()>& read) {
  const auto start = std::chrono::steady_clock::now();
  CheckResult result{.name = file.path, .severity = "error"};
  try {
    if (!examine(file, read(), result)) return;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::kCancelled) throw;
    failures_.push_back(error.kind());
    result.rows = output::Table();
    result.error = masked(error.what());
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report_.checks.push_back(std::move(result));
}

/// Returns false for a file that is no check.
bool Checker::examine(const QueryFile& file, const QueryText& text, CheckResult& result) {
  const QueryOptions options = file.with_root(options_.query);
  const auto query = std::make_shared<const Query>(Query::prepare(text, options));
  if (!file.root.empty() && is_only_a_module(*query)) return false;
  describe_check(*query, result);
  for (const syntax::Diagnostic& found : query->diagnostics()) options_.diagnose(found, *query);
  if (!query->compiled()) {
    reject(Error::Kind::kUsage,
           *std::ranges::find_if(query->diagnostics(), &syntax::Diagnostic::is_error), *query);
  }
  if (query->network_use() && snapshot_ == nullptr) {
    options_.diagnose(query->missing_snapshot(), *query);
    reject(Error::Kind::kUsage, query->missing_snapshot(), *query);
  }
  try {
    run(text, query, options, result);
  } catch (const exec::RunError& error) {
    syntax::Diagnostic failure = query->diagnose(error);
    failure.message = masked(failure.message);
    options_.diagnose(failure, *query);
    reject(Error::Kind::kRun, failure, *query);
  }
  return true;
}

void Checker::run(const QueryText& text, const std::shared_ptr<const Query>& query,
                  const QueryOptions& options, CheckResult& result) {
  const Dataset data = with_sources({{std::shared_ptr<void>(), snapshot_}}, *query);
  const View& view = data.view != nullptr ? *data.view : no_snapshot();
  const bool listed = is_report(*query);
  result.rows = collect_rows(query, view, options_.run,
                             {.filter = listed ? std::nullopt : violation_column(*query),
                              .mask = options_.show_secrets ? nullptr : &mask_});
  if (!listed) result.waived = waivers_.apply(result.name, result.rows);
  if (query->network_use()) {
    result.coverage = measure_coverage(text, *query, options, view, options_.run);
  }
  const bool blind = result.coverage && result.coverage->with_data == 0;
  result.verdict = listed                   ? Verdict::kListed
                   : result.rows.size() > 0 ? Verdict::kFailed
                   : blind                  ? Verdict::kNoData
                                            : Verdict::kPassed;
}

std::string Checker::masked(std::string_view text) const {
  return options_.show_secrets ? std::string(text) : mask_.apply(text);
}

}  // namespace trawl::engine
