#include "cases/json_file.h"

#include <cmath>

#include <rapidcheck.h>

#include "cases/json_text.h"
#include "cases/limits.h"
#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

JsonValue json_of(std::string_view text) { return JsonValue::parse(text, "f.json"); }

std::string json_error(std::string_view text) {
  return rejection([&] { json_of(text); });
}

TEST(JsonFile, TakesWhatPeopleAndPythonWrite) {
  const JsonValue top = json_of(
      "\xEF\xBB\xBF// note\r\n{\"a\": [NaN, Infinity, -Infinity, \"-inf\",], /* b */\r\n"
      "\"text\": \"NaN // \\u00e9\",}\r\n// end");
  const std::vector<JsonValue> items = top["a"].items();
  ASSERT_EQ(items.size(), 4);
  EXPECT_TRUE(std::isnan(items[0].number()));
  EXPECT_EQ(items[1].number(), HUGE_VAL);
  EXPECT_EQ(items[2].number(), -HUGE_VAL);
  EXPECT_EQ(items[3].number(), -HUGE_VAL);
  EXPECT_EQ(top["text"].text(), "NaN // é");
}

TEST(JsonFile, TakesUtf16) {
  const std::u16string_view text = u"\uFEFF{\"é\": 7}";
  EXPECT_EQ(json_of({reinterpret_cast<const char*>(text.data()), 2 * text.size()})["é"].integer(),
            7);
}

TEST(JsonFile, NamesTheLineAndColumnOfEachKindOfValue) {
  const JsonValue top = json_of("{\"é\\n\": 0,\n \"a\": [null, true, -1.5, \"s\", {}, []]}");
  std::vector<std::string> places = {top["é\n"].place()};
  for (const JsonValue& item : top["a"].items()) places.push_back(item.place());
  EXPECT_THAT(places, testing::ElementsAre("f.json:1:9", "f.json:2:8", "f.json:2:14", "f.json:2:20",
                                           "f.json:2:26", "f.json:2:31", "f.json:2:35"));
}

TEST(JsonFile, SaysWhatIsWrongAndWhere) {
  EXPECT_THAT(json_error("{\"a\": 1\n \"b\": 2}"),
              StartsWith("f.json:2:2: not valid JSON: Missing a comma"));
  EXPECT_EQ(json_error(R"({"a": 1, "b": {"a": 1}, "\u0061": 2})"),
            R"(f.json:1:25: the key "a" is repeated)");
  EXPECT_THAT(json_error("{'a': 1}"), HasSubstr("straight double quotes"));
  EXPECT_THAT(json_error(R"({"a": True})"), HasSubstr("true, false and null"));
  EXPECT_THAT(json_error(R"({"a": None})"), HasSubstr("true, false and null"));
  EXPECT_THAT(json_error(R"({"a": [1, )"), HasSubstr("The file ends here"));
  EXPECT_THAT(json_error("{\"caf\xE9\": 1}"), HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(json_error(std::string_view("{ }  \0 more", 11)), HasSubstr("NUL"));
  EXPECT_THAT(json_error("```json\n{}\n```"), HasSubstr("Markdown fence"));
  EXPECT_THAT(json_error(""), HasSubstr("empty"));
}

TEST(JsonFile, RejectsValuesOfAnotherKindAndUnknownKeys) {
  const JsonValue top = json_of(R"({"shpe": "3", "half": 1.5})");
  EXPECT_EQ(rejection([&] { top["shpe"].integer(); }),
            R"(f.json:1:10: expected an integer, found "3")");
  EXPECT_EQ(rejection([&] { top["half"].integer(); }),
            "f.json:1:23: expected an integer, found 1.5");
  EXPECT_EQ(rejection([&] { top["size"]; }), R"(f.json:1:1: the key "size" is missing)");
  EXPECT_EQ(rejection([&] {
              top.allow_keys({"half", "shape"});
            }),
            R"(f.json:1:2: unknown key "shpe"; did you mean "shape"?)");
}

TEST(JsonFile, KeepsAllSixtyFourBitsAndRejectsMore) {
  EXPECT_EQ(json_of("9223372036854775807").integer(), INT64_MAX);
  EXPECT_EQ(json_of("-9223372036854775808").integer(), INT64_MIN);
  EXPECT_THAT(rejection([] { json_of("9223372036854775808").integer(); }), HasSubstr("64 bits"));
  EXPECT_THAT(rejection([] { json_of("-9223372036854775809").integer(); }), HasSubstr("64 bits"));
}

TEST(JsonFile, RefusesNestingAndSizePastTheLimits) {
  EXPECT_EQ(json_error(std::string(kMaxJsonDepth, '[') + std::string(kMaxJsonDepth, ']')),
            "(accepted)");
  EXPECT_THAT(json_error(std::string(100'000, '[')), HasSubstr("past the limit of 64 levels"));
  const ScratchFolder folder;
  const auto file = folder.write("sparse.json", "");
  std::filesystem::resize_file(file, kMaxJsonBytes + 1);
  EXPECT_THAT(rejection([&] { JsonValue::read(file); }), HasSubstr("past the limit of 256 MiB"));
}

TEST(JsonFile, AnOriginFindsItsValueOrTheNearestParent) {
  const ScratchFolder folder;
  const auto file = folder.write("f.json", "{\"a/b\": [0,\n  {\"k\": 1}]}");
  const Origin origin = JsonValue::read(file)["a/b"].items()[1].origin();
  EXPECT_EQ(origin.pointer, "/a~1b/1");
  EXPECT_EQ(origin.locate("/k"), file.string() + ":2:9");
  EXPECT_EQ(origin.locate("/absent/0"), file.string() + ":2:3");
}

TEST(JsonText, StringsAndRealsReadBack) {
  EXPECT_TRUE(rc::check([](uint64_t bits) {
    const auto text = *rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127));
    RC_ASSERT(json_of(json_string(text)).text() == text);
    const auto real = std::bit_cast<double>(bits * 0x9E3779B97F4A7C15);
    const JsonValue read = json_of(json_real(real));
    RC_ASSERT(!read.is_integer());
    RC_ASSERT((std::isnan(real) ? std::isnan(read.number()) : read.number() == real));
  }));
}

}  // namespace
}  // namespace opgauge::test
