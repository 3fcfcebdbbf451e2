// case.schema.json, which editors use, must agree with the reader.
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using valijson::adapters::NlohmannJsonAdapter;

nlohmann::json json_with_comments(const std::string& text) {
  return nlohmann::json::parse(text, nullptr, true, true);
}

class CaseSchema : public testing::Test {
 protected:
  CaseSchema() { valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(written_), schema_); }

  bool accepts(const std::string& text) const {
    const nlohmann::json document = json_with_comments(text);
    return valijson::Validator().validate(schema_, NlohmannJsonAdapter(document), nullptr);
  }

  const std::filesystem::path folder_ = OPGAUGE_SOURCE_DIR "/cases";
  const nlohmann::json written_ = json_with_comments(read_file(folder_ / "case.schema.json"));
  valijson::Schema schema_;
};

TEST_F(CaseSchema, AcceptsTheBundledSuites) {
  const std::vector<std::filesystem::path> files = find_case_files({folder_ / "suites"});
  ASSERT_FALSE(files.empty());
  for (const std::filesystem::path& file : files) EXPECT_TRUE(accepts(read_file(file))) << file;
}

TEST_F(CaseSchema, RejectsMistakesAtAnyDepthOfASweep) {
  const auto accepts_tensor = [&](const std::string& tensor) {
    return accepts(R"({"cases": [{"name": "c", "args": {"self": {"each": [null, )" + tensor +
                   "]}}}]}");
  };
  EXPECT_TRUE(
      accepts_tensor(R"({"shape": [2, {"each": [3], "zip": "z"}], "fill": {"cycle": ["inf"]}})"));
  for (const char* tensor :
       {R"({"shap": [2]})", R"({"shape": [{"each": [-1]}]})", R"({"fill": "special"})",
        R"({"shape": [], "fill": "distnct"})", R"({"shape": [], "dtype": "flot"})"}) {
    EXPECT_FALSE(accepts_tensor(tensor)) << tensor;
  }
}

TEST_F(CaseSchema, NamesEveryFill) {
  const nlohmann::json& forms = written_["definitions"]["fill"]["anyOf"];
  auto names = forms[0]["enum"].get<std::vector<std::string>>();
  for (const auto& member : forms[1]["properties"].items()) names.push_back(member.key());
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(fill_names()));
}

}  // namespace
}  // namespace opgauge::test
