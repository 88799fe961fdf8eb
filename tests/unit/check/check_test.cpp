#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "check/compile.h"
#include "value/text_form.h"

namespace trawl::check {
namespace {

using plan::Op;
using testing::ElementsAre;
using testing::HasSubstr;

/// The code of each diagnostic, with a space between.
std::string codes(const std::string& query, const Options& options = {}) {
  std::string all;
  for (const syntax::Diagnostic& diagnostic : compile(query, options).diagnostics) {
    all += (all.empty() ? "" : " ") + code_text(diagnostic.code);
  }
  return all;
}

std::string cell(const std::string& expression) { return "[{v: " + expression + "}]"; }

const plan::Expr& cell_of(const Compilation& compiled) {
  return *compiled.plan->main->args[0]->args[0];
}

/// The type of an expression, or what is wrong with it.
std::string type_of(const std::string& expression, const std::string& declarations = "") {
  const Compilation compiled = compile(declarations + cell(expression));
  return compiled.plan ? to_string(cell_of(compiled).type) : compiled.render();
}

std::string literal_text(const plan::Plan& plan, const plan::Expr& literal) {
  return to_text(no_snapshot(), literal.type, plan.slots[literal.index].value);
}

/// `line(i)` for each i from 1 to `count`.
template <class Line>
std::string lines(int count, Line line) {
  std::string all;
  for (int i = 1; i <= count; ++i) all += line(i) + '\n';
  return all;
}

TEST(Types, ListsAndBags) {
  EXPECT_EQ(type_of("(foreach x in [1] select x)"), "List<Integer>");
  EXPECT_EQ(type_of("(foreach x in [1] group x as g by x as k select g)"), "Bag<Bag<Integer>>");
  EXPECT_EQ(type_of("(foreach x in bag([1]) select x order by x limit 1)"), "List<Integer>");
  EXPECT_EQ(type_of("[[], [1]] + [bag([2])]"), "List<Bag<Integer>>");
  EXPECT_EQ(type_of("[1] - bag([2])"), "Bag<Integer>");
}

TEST(Types, TheLeftmostRecordDecidesTheOrderOfFields) {
  EXPECT_EQ(type_of("if true then {b: [], a: 1} else {a: 2, b: [true]}"),
            "{b: List<Bool>, a: Integer}");
}

TEST(Types, TheElementOfAnEmptyListGivesWay) {
  EXPECT_EQ(type_of("(foreach x in [] foreach y in x.ys select y.n + 1)"), "List<Integer>");
}

TEST(Types, AnAnnotationNarrowsARecord) {
  EXPECT_EQ(type_of("f(network.devices)", "f(ds: Bag<{name: String}>) = ds;"),
            "Bag<{name: String}>");
}

TEST(Types, OfMatchersComeFromTheirCaptures) {
  EXPECT_EQ(type_of("patternMatch(\"\", `mtu {n:number}`)"), "{n: Integer}");
  EXPECT_EQ(type_of("extractJson[List<Float>](\"\")"), "List<Float>");
}

TEST(Names, AValueIsSkippedInCallPosition) {
  EXPECT_EQ(type_of("(foreach length in [\"a\"] select length(length))"), "List<Integer>");
  EXPECT_EQ(type_of("(foreach OS in [{IOS: 1}] select OS.IOS)"), "List<Integer>");
}

TEST(Names, InternalBuiltinsAreHidden) { EXPECT_EQ(codes(cell("_limit([1], 1)")), "N002"); }

TEST(Functions, AreSpecialisedOncePerTupleOfTypes) {
  const Compilation compiled = compile("id(x) = x; [{a: id({n: 1}), b: id({n: 2}), c: id(true)}]");
  EXPECT_EQ(compiled.plan->declarations.size(), 2);
}

TEST(Functions, PassedAsArgumentsLeaveTheParameterList) {
  const Compilation compiled = compile("apply(f, x) = f(x);" + cell("apply(toString, 1)"));
  EXPECT_EQ(cell_of(compiled).args.size(), 1);
  EXPECT_EQ(compiled.plan->declarations.at(0).parameters.at(0)->name, "x");
}

TEST(Functions, MayComeBackThroughAnArgumentWithoutRecursion) {
  EXPECT_EQ(type_of("apply(g, 1)", "apply(f, x) = f(x); g(x) = apply(toString, x);"), "String");
}

TEST(Functions, ThatAreNeverCalledHaveOnlyTheirNamesChecked) {
  EXPECT_EQ(codes("f(x, g) = g(x.a) + (1 + \"a\"); []"), "");
  EXPECT_EQ(codes("f(x) = foreach y in x select y order by anything; []"), "");
  EXPECT_EQ(codes("f(x) = y + g(OS.NOPE, null : Gizmo); []"), "N001 N002 N004 N003");
  EXPECT_EQ(codes("f(x: Integer) = x + \"a\"; []"), "T003");
}

TEST(Functions, CannotRecurse) {
  EXPECT_EQ(codes("a = b; b = a; []"), "N006");
  EXPECT_EQ(codes("f(x) = f([x]);" + cell("f(1)")), "N006");
  EXPECT_EQ(codes("f(x) = g(x); g(x) = f(x); []"), "N006");
  EXPECT_EQ(codes("f(g) = g(g);" + cell("f(f)")), "N006");
  EXPECT_EQ(codes("drop(g) = 1; f(x) = drop(f);" + cell("f(1)")), "N006");
  EXPECT_EQ(codes("f(g, x) = g(g, [x]);" + cell("f(f, 1)")), "L002");
}

TEST(Lowering, ConvertsAllButLiteralsWithANode) {
  const Compilation compiled = compile("r = {b: 1, a: 2}; [{a: 3, b: 4}, {b: 5, a: 6}, r]");
  const auto& rows = compiled.plan->main->args;
  EXPECT_EQ(literal_text(*compiled.plan, *rows[1]->args[0]), "6");
  EXPECT_EQ(rows[2]->op, Op::kConvert);
}

TEST(Lowering, LetsNullThroughAMixedComparisonOnly) {
  EXPECT_EQ(cell_of(compile("n = 1;" + cell("n < 0.5"))).args[0]->op, Op::kLet);
  EXPECT_EQ(cell_of(compile("n = 1;" + cell("n + 0.5"))).args[0]->builtin->name(), "float");
}

TEST(Lowering, KeepsTheTokenOfANumberThatIsConverted) {
  const Compilation compiled = compile(cell("1 + 2.5"));
  const auto& operands = cell_of(compiled).args;
  EXPECT_EQ(literal_text(*compiled.plan, *operands[0]), "1.0");
  EXPECT_EQ(compiled.plan->slots[operands[0]->index].token, operands[0]->place);
  EXPECT_EQ(compiled.plan->slots[operands[1]->index].token, operands[1]->place);
}

TEST(DataLiterals, InferTheirTypes) {
  const std::string csv = "\"\"\"csv\nn, x, ip, s\n\n1, 2, ::1, \"a,\"\"\"\n, 2.5, , \n\"\"\"";
  const Compilation compiled = compile(cell(csv));
  EXPECT_EQ(type_of(csv), "List<{n: Integer, x: Float, ip: IpAddress, s: String}>");
  EXPECT_EQ(literal_text(*compiled.plan, cell_of(compiled)),
            "[{n: 1, x: 2.0, ip: ::1, s: a,\"}, {n: null, x: 2.5, ip: null, s: }]");
  EXPECT_EQ(type_of("\"\"\"json\n[{\"b\": 1, \"e\": []}, {\"b\": 0.5, \"a\": \"::/0\"}]\n\"\"\""),
            "List<{b: Float, e: List<String>, a: IpSubnet}>");
}

TEST(DataLiterals, PointAtTheBadRow) {
  EXPECT_THAT(type_of("\"\"\"csv\r\na,b\r\n1,2\r\n3\r\n\"\"\""), HasSubstr("query.nqe:4:1"));
  EXPECT_THAT(type_of("\"\"\"json\n[{\"a\": 1}, {\"a\": true}]\n\"\"\""), HasSubstr("in `a`"));
}

TEST(Mistakes, AreAllReportedAndCauseNoOthers) {
  EXPECT_EQ(codes("foreach d in network.device foreach i in d.interfaces where i.up + 1 "
                  "select {a: lenght(i), b: 1 + true, c: [1, \"a\"], d: if 1 then x else 2}"),
            "T012 N002 T003 T002 T001 N001");
}

TEST(Mistakes, ComeWithTheNearestName) {
  EXPECT_EQ(compile("foreach d in network.devices\nselect {d.nmae}", {.name = "a.nqe"}).render(),
            "error[T012]: Device has no field `nmae`\n"
            " --> a.nqe:2:11\n"
            "2 | select {d.nmae}\n"
            "  |           ^^^^ did you mean `name`?\n");
  EXPECT_THAT(type_of("lenght([])"), HasSubstr("did you mean `length`?"));
  EXPECT_THAT(type_of("OperStatus.up"), HasSubstr("did you mean `UP`?"));
  EXPECT_THAT(type_of("null : Devise"), HasSubstr("did you mean `Device`?"));
}

TEST(Mistakes, ComeWithAdvice) {
  EXPECT_THAT(type_of("CISCO"), HasSubstr("`Vendor.CISCO`"));
  EXPECT_THAT(type_of("\"vlan\" + 1"), HasSubstr("`toString`"));
  EXPECT_THAT(type_of("bag([1])[0]"), HasSubstr("`order by`"));
  EXPECT_THAT(type_of("[1].length()"), HasSubstr("`length(value)`"));
  EXPECT_THAT(type_of("prefix(\"a\")"), HasSubstr("takes 2 arguments, not 1"));
  EXPECT_THAT(type_of("(foreach n in [1] group n as g by 1 as k select n)"), HasSubstr("`group`"));
}

TEST(Mistakes, InAGenericFunctionNameTheCall) {
  EXPECT_THAT(type_of("f(1)", "f(d) = d.name;\n"),
              testing::AllOf(HasSubstr("query.nqe:1:10"), HasSubstr("query.nqe:2:6")));
}

TEST(Warnings, LeaveThePlan) {
  EXPECT_EQ(codes("f(xs: List<Integer>) = xs[0];" + cell("f(bag([1]))")), "W001");
  EXPECT_EQ(codes(cell("bag([1]) == [1]")), "W002");
  EXPECT_EQ(codes(cell("bag([1]) == []")), "");
  EXPECT_EQ(codes(cell("when OS.IOS is IOS -> 1")), "W003");
  EXPECT_NE(compile(cell("when OS.IOS is IOS -> 1")).plan, nullptr);
}

TEST(Modules, ShowOnlyWhatTheyExport) {
  ModulesInMemory library;
  library.texts = {{"a", "import \"c\"; export x = z; export both = 1; secret = 2;"},
                   {"b", "import \"/c\"; export both = 2;"},
                   {"c", "export z = 3;"},
                   {"loop", "import \"loop\";"}};
  const Options options{.modules = &library};
  const std::string imports = R"(import "a"; import "b"; import "a";)";
  EXPECT_EQ(codes(imports + cell("x"), options), "");
  EXPECT_EQ(codes(imports + cell("[z, secret, both]"), options), "N001 N001 N007");
  EXPECT_EQ(codes(R"(import "d"; import "a/../c"; import "loop"; [])", options), "N008 N009 N010");
}

TEST(Arguments, BecomeLiterals) {
  const Compilation compiled =
      compile("@query f(n: Float, s: String, os: OS, ips: List<IpAddress>) = [{n, s, os, ips}];",
              {.arguments_json = R"({"n": 2, "s": "lost", "ips": ["::1"]})",
               .arguments = {{"s", "12"}, {"os", "IOS"}}});
  ASSERT_EQ(compiled.render(), "");
  std::vector<std::string> values;
  for (const plan::Expr* argument : compiled.plan->main->args) {
    values.push_back(literal_text(*compiled.plan, *argument));
  }
  EXPECT_THAT(values, ElementsAre("2.0", "12", "OS.IOS", "[::1]"));
}

TEST(Arguments, MustMatchTheParametersExceptForLint) {
  const std::string query = "@query f(n: Integer, d: Device) = [{n}];";
  EXPECT_EQ(codes(query, {.arguments = {{"n", "x"}, {"p", "1"}, {"q", "1"}}}),
            "Q004 Q004 Q004 Q004");
  EXPECT_EQ(codes(query, {.arguments_json = "[1]"}), "Q004");
  EXPECT_EQ(codes("[]", {.arguments = {{"n", "1"}}}), "Q004");
  EXPECT_EQ(codes(query, {.lint = true}), "");
  EXPECT_EQ(codes("export k = 1;", {.lint = true}), "");
  EXPECT_EQ(codes("export k = 1;"), "Q002");
}

TEST(PrimaryKey, NamesColumns) {
  EXPECT_THAT(
      compile("@primaryKey(\"b c\", a) [{a: 1, x: 2, \"b c\": 3}]").plan->primary_key.columns,
      ElementsAre(2, 0));
  EXPECT_EQ(codes("@primaryKey(a, a, z) [{a: 1}]"), "Q006 Q006");
  EXPECT_EQ(codes("@primaryKey(a) k = 1; [{a: 1}]"), "Q001");
}

TEST(Limits, BoundThePlansDepthThroughDeclarations) {
  const auto link = [](int i) { return fmt::format("f{}(x) = f{}(x);", i, i - 1); };
  const auto constant = [](int i) { return fmt::format("k{} = k{};", i, i - 1); };
  EXPECT_EQ(codes("f0(x) = x;" + lines(1900, link) + cell("f1900(1)")), "");
  EXPECT_EQ(codes("f0(x) = x;" + lines(5000, link) + cell("f5000(1)")), "L001");
  EXPECT_EQ(codes("k0 = 1;" + lines(5000, constant) + "[]"), "L001");
}

TEST(Limits, BoundThePlansDepthThroughLets) {
  const auto let = [](int) { return std::string("let x = 1 + (1 + (1 + (1 + x)))"); };
  EXPECT_EQ(codes("foreach x in [1] " + lines(200, let) + "select {x}"), "");
  EXPECT_EQ(codes("foreach x in [1] " + lines(900, let) + "select {x}"), "L001");
}

TEST(Limits, BoundTypesAndSpecialisations) {
  const auto doubled = [](int) { return std::string("let x = {a: x, b: x}"); };
  EXPECT_EQ(codes("foreach x in [1] " + lines(60, doubled) + "select {x}"), "L002");
  const auto fork = [](int i) {
    return fmt::format("f{0}(x) = f{1}([x]) + f{1}({{x}});", i, i - 1);
  };
  EXPECT_EQ(codes("f0(x) = 1;" + lines(60, fork) + cell("f60(1)")), "L002");
}

}  // namespace
}  // namespace trawl::check
