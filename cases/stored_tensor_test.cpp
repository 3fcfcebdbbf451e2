#include <rapidcheck.h>

#include "cases/npy.h"
#include "cases/safetensors.h"
#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::HasSubstr;
using namespace std::string_view_literals;

Tensor npy_tensor(const std::string& bytes) {
  const ScratchFolder folder;
  return read_npy_header(folder.write("t.npy", bytes)).read();
}

std::string npy_header(const std::string& descr, const std::string& shape,
                       const std::string& fortran = "False") {
  return fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr, fortran,
                     shape);
}

std::string safetensors_error(const std::string& entries, size_t data_size) {
  const ScratchFolder folder;
  const uint64_t length = entries.size();
  const auto file =
      folder.write("t.safetensors", std::string(reinterpret_cast<const char*>(&length), 8) +
                                        entries + std::string(data_size, '\0'));
  return rejection([&] { read_safetensors(file); });
}

TEST(Npy, ReadsEitherOrderAndEndianness) {
  EXPECT_EQ(npy_tensor(npy_bytes(npy_header("'|u1'", "(2, 3)"), "\1\2\3\4\5\6")),
            Tensor::of<uint8_t>({2, 3}, {1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(npy_tensor(npy_bytes(npy_header("'|i1'", "(2, 3, 2)", "True"),
                                 "\0\6\2\10\4\12\1\7\3\11\5\13"sv)),
            Tensor::of<int8_t>({2, 3, 2}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
  EXPECT_EQ(npy_tensor(npy_bytes(npy_header("'>f8'", "()"), "\x3F\xF8\0\0\0\0\0\0"sv)),
            Tensor::of<double>({}, {1.5}));
  EXPECT_EQ(npy_tensor(npy_bytes(npy_header("'<i4'", "(1L,)"), "\1\1\0\0"sv)),
            Tensor::of<int32_t>({1}, {257}));
}

TEST(Npy, RejectsWhatIsNoTensor) {
  const auto error = [](const std::string& bytes) { return rejection([&] { npy_tensor(bytes); }); };
  EXPECT_THAT(error("PK\3\4"), HasSubstr("t.npy: this is a zip archive"));
  EXPECT_THAT(error(npy_bytes(npy_header("'<c8'", "()"), "")), HasSubstr("'<c8' is not supported"));
  EXPECT_THAT(error(npy_bytes(npy_header("[('a', '<f4')]", "()"), "")), HasSubstr("structured"));
  EXPECT_THAT(error(npy_bytes(npy_header("'<f4'", "(1000000000,)"), "")), HasSubstr("cut short"));
  EXPECT_THAT(error(npy_bytes(npy_header("'<f4'", "(4294967296, 4294967296)"), "")),
              HasSubstr("past the limit"));
  const std::string whole = npy_bytes(npy_header("'|u1'", "(2,)"), "ab");
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(error(whole.substr(0, size)), HasSubstr("t.npy: "));
}

TEST(Safetensors, TensorsReadBackTheSameAndAligned) {
  const ScratchFolder folder;
  const auto file = folder.path() / "t.safetensors";
  EXPECT_TRUE(rc::check([&](uint64_t stream) {
    std::map<std::string, Tensor> tensors;
    for (const char* key : {"0", "a \"b\"", "é"}) {
      const Shape shape = *rc::gen::resize(
          3, rc::gen::container<Shape>(rc::gen::resize(100, rc::gen::inRange<int64_t>(0, 5))));
      tensors[key] = generate({"full_range"}, {*rc::gen::elementOf(kCaseDTypes), shape}, stream);
    }
    write_safetensors(file, tensors);
    RC_ASSERT(read_safetensors(file) == tensors);
    for (const auto& [key, tensor] : tensors) {
      RC_ASSERT(SafetensorsIndex(file).find(key).offset % size_of(tensor.dtype()) == 0U);
    }
  }));
}

TEST(Safetensors, RejectsADamagedFile) {
  const auto entry = [](const char* dtype, const char* offsets) {
    return fmt::format(R"({{"dtype": "{}", "shape": [100], "data_offsets": {}}})", dtype, offsets);
  };
  const std::string good = entry("F32", "[0, 400]");
  EXPECT_EQ(safetensors_error(R"({"__metadata__": {"a": "b"}, "t": )" + good + "}", 400),
            "(accepted)");
  EXPECT_THAT(safetensors_error(R"({"t": )" + good + "}", 399), HasSubstr("cut short"));
  EXPECT_THAT(safetensors_error(R"({"t": )" + good + R"(, "u": )" + good + "}", 400),
              HasSubstr("overlap"));
  EXPECT_THAT(safetensors_error(R"({"t": )" + entry("F16", "[0, 400]") + "}", 400),
              HasSubstr("needs 200 bytes, but has 400"));
  EXPECT_THAT(safetensors_error(R"({"t": )" + entry("F32", "[-4, 396]") + "}", 400),
              HasSubstr("a start and an end"));
  EXPECT_THAT(safetensors_error(R"({"t": )" + entry("BF16", "[0, 200]") + "}", 200),
              HasSubstr("BF16 is not supported"));
  const ScratchFolder folder;
  EXPECT_THAT(rejection([&] { read_safetensors(folder.write("t", "version https://git-lfs")); }),
              HasSubstr("not a safetensors file"));
}

}  // namespace
}  // namespace opgauge::test
