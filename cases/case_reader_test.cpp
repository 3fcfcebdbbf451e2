#include "cases/case_reader.h"

#include <cmath>

#include "cases/safetensors.h"
#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Case case_with_tensor(const std::string& tensor, const std::filesystem::path& folder = {}) {
  return cases_with(R"("args": {"self": )" + tensor + "}", folder).front();
}

std::string tensor_error(const std::string& tensor, const std::filesystem::path& folder = {}) {
  return rejection([&] { case_with_tensor(tensor, folder); });
}

std::string case_error(const std::string& members) {
  return rejection([&] { cases_with(members); });
}

std::string file_error(const std::string& text) {
  return rejection([&] { parse_cases(text, "f.json"); });
}

TEST(CaseReader, ACaseReplacesTheDefaultsOfItsFile) {
  const std::vector<Case> cases = parse_cases(R"({
    "$schema": "x", "format": 1, "op": "a", "dtype": ["torch.float32", "half"], "tags": ["t"],
    "cases": [{"name": "one"},
              {"name": "two", "op": "b", "dtype": "int32", "layout": "buffer", "tags": "u"}]})",
                                              "some/where/view.json");
  ASSERT_EQ(cases.size(), 3);
  EXPECT_EQ(cases[1].id(Layout::WidthPacked), "view/one/float16/width_packed");
  EXPECT_EQ(cases[1].op(), "a");
  EXPECT_EQ(cases[1].layouts.size(), 4);
  EXPECT_THAT(cases[1].tags, ElementsAre("t"));
  EXPECT_EQ(cases[2].name, "view/two/int32");
  EXPECT_EQ(cases[2].op(), "b");
  EXPECT_EQ(cases[2].origin.pointer, "/cases/1");
  EXPECT_THAT(cases[2].layouts, ElementsAre(Layout::Buffer));
  EXPECT_THAT(cases[2].tags, ElementsAre("u"));
}

TEST(CaseReader, ArgumentsKeepTheTypeThatWasWritten) {
  const Case read = cases_with(R"("args": {"a": 1, "b": 1.0, "c": "-inf", "d": null, "e": true,
      "f": "floor", "g": [], "h": [1, 2.5], "i": [null, {"shape": [2], "constant": true}],
      "j": {"shape": [], "dtype": "long", "layout": "buffer"}})")[0];
  std::vector<ArgumentValue> values;
  for (const Argument& each : read.graph.nodes[0].arguments) values.push_back(each.value);
  EXPECT_TRUE(
      (values == std::vector<ArgumentValue>{int64_t{1}, 1.0, -HUGE_VAL, None(), true,
                                            std::string("floor"), IntList(), RealList{1, 2.5},
                                            ValueList{std::nullopt, ValueId{0}}, ValueId{1}}));
  EXPECT_TRUE((read.graph.values == std::vector<Value>{{"i.1", {DType::Float32, {2}}, {}, true},
                                                       {"j", {DType::Int64, {}}, Layout::Buffer}}));
  EXPECT_EQ(read.graph.input_count, 2);
}

TEST(CaseReader, ReadsAGraph) {
  const Case read = cases_with(R"("inputs": {"x": {"shape": [2]}, "w": {"shape": [3]}},
      "nodes": [{"op": "a", "args": {"self": "$w"}, "outputs": ["p", {"name": "q", "layout": "buffer"}]},
                {"op": "b", "args": {"tensors": ["$q", "$x"]}, "outputs": "r"}],
      "outputs": ["$r", "p"])")[0];
  EXPECT_EQ(read.op(), "graph");
  EXPECT_THAT(read.graph.nodes[1].inputs(), ElementsAre(ValueId{3}, ValueId{0}));
  EXPECT_THAT(read.graph.outputs, ElementsAre(ValueId{4}, ValueId{2}));
  EXPECT_EQ(read.graph[ValueId{3}].layout, Layout::Buffer);
}

TEST(CaseReader, RejectsABrokenGraph) {
  const auto error = [](const std::string& operand, const std::string& named,
                        const std::string& outputs) {
    return case_error(fmt::format(R"("inputs": {{"input": {{"shape": [2]}}}}, "outputs": {2},
        "nodes": [{{"op": "a", "args": {{"self": {0}}}, "outputs": "{1}"}}])",
                                  operand, named, outputs));
  };
  EXPECT_THAT(error(R"("$inptu")", "y", R"("$y")"), HasSubstr(R"(did you mean "input"?)"));
  EXPECT_THAT(error(R"("$y")", "y", R"("$y")"), HasSubstr(R"(unknown value "y")"));
  EXPECT_THAT(error(R"({"shape": []})", "y", R"("$y")"), HasSubstr(R"(under "inputs")"));
  EXPECT_THAT(error("1", "input", R"("$y")"), HasSubstr(R"(the name "input" is repeated)"));
  EXPECT_THAT(error("1", "y", R"("$input")"), HasSubstr("this is an input"));
  EXPECT_THAT(error("1", "y", R"(["$y", "$y"])"), HasSubstr("listed twice"));
  EXPECT_THAT(error("1", "y", "[]"), HasSubstr("at least one output"));
  EXPECT_THAT(case_error(R"("fused": true, "outputs": "p",
      "nodes": [{"op": "a", "outputs": "p"}, {"op": "b", "outputs": "q"}])"),
              HasSubstr("those of its last node"));
}

TEST(CaseReader, ReadsInlineDataFlatOrNested) {
  const Tensor nested = case_with_tensor(R"({"data": [[1, 2, 3], [4, 5, -Infinity]]})").input(0, 0);
  EXPECT_THAT(nested.shape(), ElementsAre(2, 3));
  EXPECT_THAT(numbers(nested), ElementsAre(1, 2, 3, 4, 5, -HUGE_VAL));
  EXPECT_EQ(case_with_tensor(R"({"shape": [2, 3], "data": [1, 2, 3, 4, 5, "-inf"]})").input(0, 0),
            nested);
  EXPECT_EQ(case_with_tensor(R"({"data": 9007199254740993, "dtype": "int64"})").input(0, 0),
            Tensor::of<int64_t>({}, {9007199254740993}));
  EXPECT_EQ(case_with_tensor(R"({"data": [true, 0], "dtype": "bool"})").input(0, 0),
            Tensor::of<bool>({2}, {true, false}));
}

TEST(CaseReader, RejectsABadTensor) {
  for (const auto& [tensor, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"shape": [3], "data": [1, 2]})", "shape [3] needs 3 values, but the data has 2"},
           {R"({"shape": [1, 2], "data": [[1], [2]]})", "nested as [2, 1]"},
           {R"({"data": [[1, 2], [3]]})", "this list has 1 items"},
           {R"({"data": [null]})", "expected a number, found null"},
           {R"({"data": [1e39]})", "1e39 does not fit in float32"},
           {R"({"data": [65520], "dtype": "half"})", "does not fit in float16"},
           {R"({"data": [128], "dtype": "int8"})", "128 does not fit in int8"},
           {R"({"data": [1.5], "dtype": "int32"})", "1.5 does not fit in int32"},
           {R"({"data": ["nan"], "dtype": "int64"})", "nan does not fit in int64"},
           {R"({"data": [2], "dtype": "bool"})", "2 does not fit in bool"},
           {R"({"data": [1], "fill": "distinct"})", R"(cannot have "fill")"},
           {R"({"shape": [-1]})", "negative size"},
           {R"({"shape": [100000, 100000]})", "past the limit"},
           {R"({"shape": [1], "fill": "distnct"})", R"(did you mean "distinct"?)"},
           {R"({"shape": [1], "dtype": "flot16"})", R"(did you mean "float16"?)"},
           {R"({"shape": [1], "layout": "width"})", R"(did you mean "width_packed"?)"},
           {R"({"shapes": [[2, 2], [1, 3]]})", "no larger size"},
           {R"({"shapes": [[2], [1]], "constant": true})", "a constant tensor has one shape"},
           {R"({"shapes": [[2], [1]]}, "b": {"shapes": [[3], [2], [1]]})",
            "an earlier one lists 2"},
           {R"({"file": "absent.npy"})", "absent.npy: cannot read: No such file"},
           {"{}", R"(needs "shape")"}}) {
    EXPECT_THAT(tensor_error(tensor),
                testing::AllOf(testing::StartsWith("f.json:1:"), HasSubstr(cause)));
  }
}

TEST(CaseReader, RejectsABadFile) {
  EXPECT_THAT(file_error("[]"), HasSubstr(R"(a list of "cases")"));
  EXPECT_THAT(file_error(R"({"format": 2, "new": 0})"), HasSubstr("format 2 is unknown"));
  EXPECT_THAT(file_error(R"({"cases": [{"name": "a"}]})"), HasSubstr(R"("op" is missing)"));
  EXPECT_THAT(file_error(R"({"op": "a", "cases": [{"name": "a\nb"}]})"), HasSubstr("one line"));
  EXPECT_EQ(file_error("{\"op\": \"a\", \"cases\": [{\"name\": \"a\"},\n{\"name\": \"a\"}]}"),
            "f.json:2:10: the id f/a/float32/buffer is repeated; give this case another name");
  EXPECT_THAT(case_error(R"("dtype": ["half", "float16"])"), HasSubstr("float16 is listed twice"));
  EXPECT_THAT(case_error(R"("layout": [])"), HasSubstr("empty"));
  EXPECT_THAT(case_error(R"("expected": [{"shape": [1]}])"),
              HasSubstr(R"(needs "data" or "file")"));
}

TEST(CaseReader, AStoredTensorHasItsFilesDTypeUnlessItNamesOneOrIsFloat64) {
  const ScratchFolder folder;
  const auto where = folder.path() / "mes données";
  write_safetensors(where / "t.safetensors", {{"whole", Tensor::of<int32_t>({2}, {1, 2})},
                                              {"real", Tensor::of<double>({1}, {0.1})}});
  const Case read = cases_with(R"("dtype": "float16", "args": {
      "a": {"file": "t.safetensors", "key": "whole"},
      "b": {"file": "t.safetensors", "key": "whole", "dtype": "float32"}},
      "expected": [{"file": "t.safetensors", "key": "real"}])",
                               where)[0];
  EXPECT_EQ(read.input(0, 0), Tensor::of<int32_t>({2}, {1, 2}));
  EXPECT_EQ(read.input(1, 0), Tensor::of<float>({2}, {1, 2}));
  EXPECT_EQ(load(read.expected[0]), Tensor::of<double>({1}, {0.1}).to(DType::Float16));
  EXPECT_THAT(tensor_error(R"({"file": "t.safetensors", "key": "hole"})", where),
              HasSubstr(R"(did you mean "whole"?)"));
  EXPECT_THAT(tensor_error(R"({"file": "t.safetensors", "key": "whole", "shape": [3]})", where),
              HasSubstr("has shape [2]"));
}

TEST(CaseReader, GeneratedInputsDependOnNameInputSeedAndRunAlone) {
  const std::string args =
      R"("args": {"a": {"shape": [9]}, "b": {"shape": [9], "constant": true}})";
  const Case first = cases_with(args)[0];
  EXPECT_EQ(cases_with(R"("layout": "buffer", )" + args, "elsewhere")[0].all_inputs(1),
            first.all_inputs(1));
  Case renamed = first;
  renamed.name = "other";
  EXPECT_NE(first.input(0, 1), renamed.input(0, 1));
  EXPECT_NE(first.input(0, 1), first.input(1, 1));
  EXPECT_NE(first.input(0, 1), first.input(0, 2));
  EXPECT_NE(first.input(0, 1, 1), first.input(0, 1));
  EXPECT_EQ(first.input(1, 1, 1), first.input(1, 1));
}

TEST(CaseReader, AResizingCaseRunsAtEachShapeAndAtTheFirstAgain) {
  const Case read = case_with_tensor(R"({"shapes": [[8, 5], [3, 5], [1, 1]]})");
  std::vector<Shape> shapes;
  for (size_t run = 0; run < read.run_count(); ++run)
    shapes.push_back(read.input(0, 0, run).shape());
  EXPECT_THAT(shapes, ElementsAre(Shape{8, 5}, Shape{3, 5}, Shape{1, 1}, Shape{8, 5}));
}

TEST(CaseFinder, FindsEachCaseFileOnceAndSkipsOtherFiles) {
  const ScratchFolder folder;
  for (const char* other : {"opgauge.json", "out/report.json", "case.schema.json", ".hidden.json",
                            ".git/x.json", "tolerances/x.json", "known-failures/x.json", "x.npy"}) {
    folder.write(other, "");
  }
  const auto b = folder.write("sub/b.json", "");
  const auto a = folder.write("a.json", "");
  EXPECT_THAT(find_case_files({folder.path(), folder.path() / "sub/../sub/b.json", a}),
              testing::SizeIs(2));
  EXPECT_THAT(find_case_files({folder.path()}), ElementsAre(a, b));
  EXPECT_THAT(find_case_files({folder.path() / "tolerances"}), testing::SizeIs(1));
  EXPECT_THAT(rejection([&] { find_case_files({folder.path() / "absent"}); }),
              HasSubstr("absent: cannot read: No such file"));
}

}  // namespace
}  // namespace opgauge::test
