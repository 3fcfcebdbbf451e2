#include "cases/case_writer.h"

#include <cmath>

#include <rapidcheck.h>

#include "cases/test_support.h"

namespace opgauge::test {
namespace {

CaseToWrite writable(const Case& read) {
  return {"a \"name\"\n", "from </here>", read.dtype,        Layout::HeightPacked,
          {"t"},          read.graph,     read.all_inputs(0)};
}

Case written_and_read(const CaseToWrite& content, TensorPlacement placement,
                      const ScratchFolder& folder) {
  write_case_file(folder.path() / "a.b.json", content, placement);
  return read_case_file(folder.path() / "a.b.json").front();
}

TEST(CaseWriter, SingleOpsAndGraphsReadBackTheSame) {
  const ScratchFolder folder;
  for (const char* members :
       {R"("args": {"a": {"shape": [2, 0]}, "b": [{"shape": [], "dtype": "int64", "constant": true},
             null, {"shape": [3], "layout": "buffer"}], "c": 1.0, "d": 1, "e": [0.5, "-inf"],
             "f": null, "g": "tanh", "h": false, "i": [1, 2]})",
        R"("dtype": "half", "inputs": {"x": {"shape": [2]}}, "outputs": ["$z", "$y"], "nodes": [
             {"op": "a", "args": {"self": "$x", "other": "$x"}, "outputs": {"name": "y", "layout": "buffer"}},
             {"op": "b", "args": {"tensors": ["$y", "$x"]}, "outputs": "z"}])"}) {
    const Case original = cases_with(members)[0];
    for (const auto placement : {TensorPlacement::Inline, TensorPlacement::Safetensors}) {
      const Case read = written_and_read(writable(original), placement, folder);
      EXPECT_TRUE(read.graph == original.graph) << read_file(*read.origin.file);
      EXPECT_EQ(read.written_as_graph, original.written_as_graph);
      EXPECT_EQ(read.all_inputs(7), original.all_inputs(0));
      EXPECT_EQ(read.name, fmt::format("a.b/a \"name\" /{}", name_of(original.dtype)));
      EXPECT_THAT(read.layouts, testing::ElementsAre(Layout::HeightPacked));
      EXPECT_THAT(read.tags, testing::ElementsAre("t"));
    }
  }
}

TEST(CaseWriter, InputsKeepTheirOrderWhenBindingHasReorderedTheArguments) {
  const ScratchFolder folder;
  CaseToWrite content =
      writable(cases_with(R"("args": {"b": {"shape": [1]}, "a": {"shape": [2]}})")[0]);
  std::ranges::reverse(content.graph.nodes[0].arguments);
  EXPECT_TRUE(written_and_read(content, TensorPlacement::Inline, folder).graph.values ==
              content.graph.values);
}

TEST(CaseWriter, AResizedInputKeepsItsShapesAndItsFill) {
  const ScratchFolder folder;
  const Case original =
      cases_with(R"("args": {"a": {"shapes": [[4], [1]], "fill": {"cycle": [0.5, "inf"]}},
      "b": {"shapes": [[3], [2]]}, "c": {"shape": [2]}})")[0];
  CaseToWrite content = writable(original);
  content.sources = original.inputs;
  const Case read = written_and_read(content, TensorPlacement::Inline, folder);
  EXPECT_EQ(read.input(0, 0), original.input(0, 0));
  EXPECT_EQ(read.input_shape(1, 1), Shape{2});
  EXPECT_EQ(read.input(2, 7), original.input(2, 0));
}

TEST(CaseWriter, InlineDataKeepsEveryBit) {
  const ScratchFolder folder;
  EXPECT_TRUE(rc::check([&](uint64_t stream) {
    const DType dtype = *rc::gen::elementOf(kCaseDTypes);
    CaseToWrite content = writable(cases_with(R"("args": {"a": {"shape": []}})")[0]);
    content.inputs = {
        generate({*rc::gen::element("full_range", "special")}, {dtype, {4, 16}}, stream)};
    RC_ASSERT(written_and_read(content, TensorPlacement::Inline, folder).input(0, 0) ==
              content.inputs[0]);
  }));
}

}  // namespace
}  // namespace opgauge::test
