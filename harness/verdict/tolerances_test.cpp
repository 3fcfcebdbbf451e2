#include "harness/verdict/tolerances.h"

#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::HasSubstr;

class ToleranceFiles : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& rules) {
    rules_.write(name, R"({"format": 1, "rules": [)" + rules + "]}");
  }

  Tolerance of(const std::string& op, DType dtype, const Platform& platform) {
    return Tolerances(read_tolerance_rules({rules_.path()}), platform)
        .of(op, dtype, Layout::Buffer);
  }

  std::string rejection_of(const std::string& rule) {
    write("bad.json", rule);
    return test::rejection([&] { read_tolerance_rules({rules_.path()}); });
  }

  test::ScratchFolder rules_;
};

TEST_F(ToleranceFiles, AnArm64RuleAppliesOnArm64Alone) {
  write("arm64.json",
        R"({"name": "wide", "op": "aten.exp.default", "scale": 1000, "reason": "r"})");
  const test::ScratchFolder cases;
  RunConfig config = test::config_for(cases.write("f.json", test::kThreeCases));
  config.tolerances.push_back(rules_.path());
  config.delegate =
      test::faulty_at("aten.exp.default", [](Tensor& out) { test::scale_floats(out, 1.00001F); });

  config.architecture = "x86_64";
  const Result on_x86 = test::run(config).results.at(0);
  EXPECT_EQ(on_x86.status, Status::Fail);
  EXPECT_EQ(on_x86.rule, "default");

  config.architecture = "arm64";
  const Result on_arm = test::run(config).results.at(0);
  EXPECT_EQ(on_arm.status, Status::Pass);
  EXPECT_EQ(on_arm.rule, "wide");
}

TEST_F(ToleranceFiles, EachSettingComesFromTheMostSpecificRuleThatHasIt) {
  write("a.json", R"(
      {"name": "op-and-dtype", "op": "aten.mm.default", "dtype": "half", "scale": 4, "reason": "r"},
      {"name": "op", "op": "aten::mm", "scale": 3, "reason": "r"},
      {"name": "pattern", "op": "aten.*mm.*", "scale": 2, "reason": "r"},
      {"name": "driver", "driver": "pipe*", "scale": 5, "float16_arithmetic": true, "reason": "r"})");
  const Platform platform{"x86_64", "d", "pipe 22"};
  EXPECT_EQ(of("aten.mm.default", DType::Float16, platform), (Tolerance{"op-and-dtype", 4, true}));
  EXPECT_EQ(of("aten.mm.default", DType::Float32, platform), (Tolerance{"op", 3, true}));
  EXPECT_EQ(of("aten.bmm.default", DType::Float32, platform), (Tolerance{"pattern", 2, true}));
  EXPECT_EQ(of("aten.exp.default", DType::Float32, platform), (Tolerance{"driver", 5, true}));
  EXPECT_EQ(of("aten.exp.default", DType::Float32, {"x86_64", "d", "other"}), Tolerance());
}

TEST_F(ToleranceFiles, ABadRuleIsRejectedWithItsPlace) {
  EXPECT_THAT(rejection_of(R"({"scale": 2})"), HasSubstr("reason"));
  EXPECT_THAT(rejection_of(R"({"scale": 0, "reason": "r"})"),
              HasSubstr("bad.json:1:35: scale must be"));
  EXPECT_THAT(rejection_of(R"({"op": "aten.exq.default", "reason": "r"})"),
              HasSubstr("aten.exp.default"));
  EXPECT_THAT(rejection_of(R"({"arch": "aarch64", "reason": "r"})"),
              HasSubstr("did you mean \"arm64\""));
  EXPECT_THAT(rejection_of(R"({"scal": 2, "reason": "r"})"), HasSubstr("did you mean \"scale\""));
}

}  // namespace
}  // namespace opgauge
