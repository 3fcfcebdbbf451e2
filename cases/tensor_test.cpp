// The small shared types: tensors, dtypes, graphs, errors and files.
#include "cases/tensor.h"

#include <cmath>
#include <csignal>
#include <thread>

#include <rapidcheck.h>
#include <sys/resource.h>

#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Tensor, ConvertsAsPyTorchDoes) {
  const Tensor reals = Tensor::of<float>({5}, {-1.9F, 0.5F, 300, NAN, -0.0F});
  EXPECT_THAT(numbers(reals.to(DType::Int32)), ElementsAre(-1, 0, 300, 0, 0));
  EXPECT_THAT(numbers(reals.to(DType::Bool)), ElementsAre(1, 1, 1, 1, 0));
  EXPECT_THAT(numbers(Tensor::of<int32_t>({2}, {300, -1}).to(DType::UInt8)), ElementsAre(44, 255));
  EXPECT_THAT(numbers(Tensor::of<float>({4}, {2049, 2051, 65519, 65520}).to(DType::Float16)),
              ElementsAre(2048, 2052, 65504, HUGE_VAL));
}

TEST(Tensor, EveryFloat16SurvivesFloat32) {
  Tensor halves(DType::Float16, {0x7C01});
  for (int bits = 0; bits < halves.count(); ++bits) halves.elements<Half>()[bits].bits = bits;
  EXPECT_EQ(halves.to(DType::Float32).to(DType::Float16), halves);
}

TEST(Tensor, EqualityIsOfTypeAndBits) {
  const Tensor nan = Tensor::of<float>({1}, {NAN});
  EXPECT_EQ(nan, Tensor::of<float>({1}, {NAN}));
  EXPECT_NE(nan, nan.reshaped({}));
  EXPECT_NE(Tensor::of<float>({}, {0.0F}), Tensor::of<float>({}, {-0.0F}));
  EXPECT_FALSE(Tensor());
  EXPECT_TRUE(Tensor(DType::Int8, {0}));
}

TEST(Tensor, CoordinatesInvertTheRowMajorPosition) {
  EXPECT_TRUE(rc::check([] {
    const Shape shape = *rc::gen::container<Shape>(4, rc::gen::inRange<int64_t>(1, 9));
    const int64_t flat = *rc::gen::inRange<int64_t>(0, element_count(shape));
    const Shape at = coordinates_of(flat, shape);
    RC_ASSERT(((at[0] * shape[1] + at[1]) * shape[2] + at[2]) * shape[3] + at[3] == flat);
    RC_ASSERT(std::ranges::equal(at, shape, std::less()));
  }));
}

TEST(Tensor, ShapesAreCheckedWithoutOverflow) {
  const auto error = [](const Shape& shape) { return rejection([&] { check_shape(shape); }); };
  EXPECT_EQ(error({1 << 15, 1 << 15}), "(accepted)");
  EXPECT_THAT(error({int64_t{1} << 32, int64_t{1} << 32}), HasSubstr("past the limit"));
  EXPECT_THAT(error({0, INT64_MAX, INT64_MAX}), HasSubstr("past the limit"));
  EXPECT_THAT(error(Shape(9, 1)), HasSubstr("rank 9"));
}

TEST(Names, DTypesAndLayoutsReadBack) {
  for (const DType dtype : kCaseDTypes) EXPECT_EQ(parse_dtype(name_of(dtype)), dtype);
  for (const Layout layout : kLayouts) EXPECT_EQ(parse_layout(name_of(layout)), layout);
  EXPECT_EQ(parse_dtype("torch.long"), DType::Int64);
  EXPECT_THAT(rejection([] { parse_dtype("float64"); }), HasSubstr("unknown dtype"));
}

TEST(Names, TheNearestHoldsWhatWasTypedOrHasTheFewestEdits) {
  EXPECT_EQ(unknown_name("op", "relu", {"gelu", "aten.relu.default"}),
            R"(unknown op "relu"; did you mean "aten.relu.default"?)");
  EXPECT_THAT(unknown_name("key", "dmi", {"self", "dim", "keepdim"}), HasSubstr(R"(mean "dim")"));
  EXPECT_THAT(rejection([] { parse_dtype("UINT8"); }), HasSubstr(R"(mean "uint8")"));
  EXPECT_EQ(unknown_name("argument", "input", {"self", "alpha"}),
            R"(unknown argument "input"; the choices are "self", "alpha")");
  EXPECT_EQ(unknown_name("key", "a", {}), R"(unknown key "a")");
}

TEST(Node, GivesScalarsInEitherTypeAndRefusesOthers) {
  const Node node{"op",
                  {{"a", -2.7},
                   {"b", true},
                   {"c", None()},
                   {"d", ValueList{ValueId{4}, {}}},
                   {"e", ValueId{1}}}};
  EXPECT_EQ(node.integer("a"), -2);
  EXPECT_EQ(node.real("b"), 1);
  EXPECT_FALSE(node.has("c"));
  EXPECT_THAT(node.inputs(), ElementsAre(ValueId{4}, ValueId{1}));
  EXPECT_THROW(node.text("a"), std::logic_error);
  EXPECT_THROW(node.has("absent"), std::logic_error);
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNoDraft) {
  const ScratchFolder folder;
  const auto file = folder.write("new/folder/f", "old");
  // A limit on file size stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{16, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = rejection([&] { replace_file(file, std::string(99, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("f: cannot write: File too large"));
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(file.parent_path()), {}), 1);
  EXPECT_THAT(rejection([&] { read_file(folder.path()); }), HasSubstr("cannot read"));
}

TEST(Files, ThreadsThatWriteIntoOneFolderKeepTheirContentsApart) {
  const ScratchFolder folder;
  const auto write_often = [&](const std::string& name) {
    for (int i = 0; i < 200; ++i) ASSERT_EQ(read_file(folder.write(name, name)), name);
  };
  const std::jthread other(write_often, "a");
  write_often("b");
}

}  // namespace
}  // namespace opgauge::test
