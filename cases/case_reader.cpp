#include "cases/case_reader.h"

#include <algorithm>
#include <unordered_map>

#include "cases/graph_reader.h"
#include "cases/json_file.h"
#include "cases/limits.h"
#include "cases/sweeps.h"
#include "cases/tensor_reader.h"

namespace opgauge {
namespace {

/// A sweep of dtypes or layouts that is zipped with nothing is the same as a list of them.
bool is_plain_sweep(const JsonValue& value) {
  return is_sweep(value) && value.members().size() == 1;
}

template <class T>
void append_choices(const JsonValue& written, T (*read)(const JsonValue&),
                    std::vector<T>& choices) {
  if (is_plain_sweep(written)) return append_choices(written["each"], read, choices);
  if (written.kind() == JsonKind::List) {
    const std::vector<JsonValue> items = written.items();
    if (items.empty()) written.reject("the list is empty");
    for (const JsonValue& item : items) append_choices(item, read, choices);
    return;
  }
  const T choice = read(written);
  if (std::ranges::count(choices, choice) > 0) {
    written.reject(fmt::format("{} is listed twice", name_of(choice)));
  }
  choices.push_back(choice);
}

std::vector<DType> read_case_dtypes(const std::optional<JsonValue>& written) {
  if (!written) return {DType::Float32};
  std::vector<DType> dtypes;
  append_choices(*written, read_dtype, dtypes);
  return dtypes;
}

std::vector<Layout> read_case_layouts(const std::optional<JsonValue>& written) {
  const auto is_all = [](const std::vector<JsonValue>& names) {
    return names.size() == 1 && names.front().spelling() == "all";
  };
  if (!written || is_all(written->one_or_more())) return {kLayouts.begin(), kLayouts.end()};
  std::vector<Layout> layouts;
  append_choices(*written, read_layout, layouts);
  return layouts;
}

std::vector<std::string> read_tags(const std::optional<JsonValue>& written) {
  std::vector<std::string> tags;
  if (written)
    std::ranges::transform(written->one_or_more(), std::back_inserter(tags), &JsonValue::text);
  return tags;
}

/// One entry of `cases`, with the settings that it takes from the top of the file.
class WrittenCase {
 public:
  WrittenCase(JsonValue entry, JsonValue top) : entry_(std::move(entry)), top_(std::move(top)) {
    entry_.allow_keys({"name", "description", "op", "dtype", "layout", "tags", "args", "inputs",
                       "nodes", "outputs", "fused", "generation", "expected"});
  }

  const JsonValue& entry() const { return entry_; }
  bool is_graph() const { return entry_.find("nodes").has_value(); }

  std::optional<JsonValue> setting(std::string_view key) const {
    std::optional<JsonValue> own = entry_.find(key);
    return own ? own : top_.find(key);
  }

  /// The values that may hold sweeps.
  std::vector<JsonValue> sweepable() const {
    std::vector<JsonValue> values;
    for (const std::string_view key : {"op", "dtype", "layout", "tags"}) {
      const std::optional<JsonValue> value = setting(key);
      if (!value || (key == "op" && is_graph())) continue;
      if ((key == "dtype" || key == "layout") && is_plain_sweep(*value)) continue;
      values.push_back(*value);
    }
    for (const std::string_view key :
         {"args", "inputs", "nodes", "outputs", "fused", "generation", "expected"}) {
      if (const auto value = entry_.find(key)) values.push_back(*value);
    }
    return values;
  }

  std::string name() const {
    const JsonValue written = entry_["name"];
    std::string text = written.text();
    if (text.empty() || text.size() > kMaxNameBytes || std::ranges::any_of(text, is_control)) {
      written.reject(fmt::format("a name is one line of 1 to {} bytes", kMaxNameBytes));
    }
    return text;
  }

  void read_computation(Case& target, TensorReader& tensors) const {
    if (is_graph()) {
      forbid({"op", "args"}, R"(a case with "nodes" cannot have "{}")");
      GraphReader(target, tensors).read_graph(entry_);
      if (const auto generation = entry_.find("generation")) {
        forbid({"expected"}, R"(a case with "generation" cannot have "{}")");
        if (target.run_count() > 1) generation->reject(R"(a generation cannot list "shapes")");
        target.generation = read_generation(*generation, target.graph);
      }
      return;
    }
    forbid({"inputs", "outputs", "fused", "generation"},
           R"(a case with "{}" is a graph, and needs "nodes")");
    const std::optional<JsonValue> op = setting("op");
    if (!op) entry_.reject(R"(the key "op" is missing, both here and at the top of the file)");
    GraphReader(target, tensors).read_single_op(*op, entry_.find("args"));
  }

  void read_expected(Case& target, TensorReader& tensors) const {
    const std::optional<JsonValue> expected = entry_.find("expected");
    if (!expected) return;
    for (const JsonValue& tensor : expected->one_or_more()) {
      tensor.allow_keys({"shape", "dtype", "data", "file", "key"});
      if (!tensor.find("data") && !tensor.find("file")) {
        tensor.reject(R"(an expected output needs "data" or "file")");
      }
      target.expected.push_back(tensors.read(tensor, target.dtype));
    }
  }

 private:
  void forbid(std::initializer_list<std::string_view> keys,
              fmt::format_string<const std::string_view&> cause) const {
    for (const std::string_view key : keys) {
      if (const auto found = entry_.find(key)) found->reject(fmt::format(cause, key));
    }
  }

  JsonValue entry_;
  JsonValue top_;
};

class CaseFileReader {
 public:
  CaseFileReader(JsonValue top, const std::filesystem::path& file)
      : top_(std::move(top)), stem_(file.stem()), tensors_(file.parent_path()) {}

  std::vector<Case> read() && {
    check_top();
    const std::vector<JsonValue> entries = top_["cases"].items();
    cases_.reserve(count_cases(entries));
    for (size_t i = 0; i < entries.size(); ++i) {
      expand({entries[i], top_}, {top_.origin().file, fmt::format("/cases/{}", i)});
    }
    return std::move(cases_);
  }

 private:
  void check_top() const {
    if (top_.kind() != JsonKind::Object || top_.find("args") || top_.find("nodes")) {
      top_.reject(R"(a case file is an object with a list of "cases")");
    }
    if (const auto format = top_.find("format"); format && format->integer() != 1) {
      format->reject(
          fmt::format("format {} is unknown; this opgauge reads format 1", format->integer()));
    }
    top_.allow_keys({"$schema", "format", "description", "op", "dtype", "layout", "tags", "cases"});
  }

  /// Refuses a file that would multiply out too far, before any case is made.
  size_t count_cases(const std::vector<JsonValue>& entries) const {
    size_t count = 0;
    size_t values = 0;
    for (const JsonValue& entry : entries) {
      const WrittenCase written(entry, top_);
      for (Sweeps sweeps(written.sweepable()); sweeps.next();) {
        const size_t dtypes = read_case_dtypes(written.setting("dtype")).size();
        count += dtypes;
        values += dtypes * sweeps.value_count();
        if (count <= kMaxCasesPerFile && values <= kMaxExpandedValues) continue;
        entry.reject(fmt::format("the file multiplies out past the limit of {} cases or {} values",
                                 kMaxCasesPerFile, kMaxExpandedValues));
      }
    }
    return count;
  }

  void expand(const WrittenCase& written, const Origin& origin) {
    const std::string name = written.name();
    std::unordered_map<std::string, size_t> label_uses;
    for (Sweeps sweeps(written.sweepable()); sweeps.next();) {
      std::string label = sweeps.label();
      if (const size_t use = ++label_uses[label]; use > 1) label += fmt::format(",@{}", use);
      const std::string prefix =
          fmt::format("{}/{}/{}{}", stem_, name, label, label.empty() ? "" : "/");
      for (const DType dtype : read_case_dtypes(written.setting("dtype"))) {
        Case& made = cases_.emplace_back(Case{prefix + std::string(name_of(dtype)), origin, dtype});
        made.layouts = read_case_layouts(written.setting("layout"));
        made.tags = read_tags(written.setting("tags"));
        written.read_computation(made, tensors_);
        written.read_expected(made, tensors_);
        claim_ids(made, written.entry());
      }
    }
  }

  void claim_ids(const Case& made, const JsonValue& entry) {
    // `cases_` has its full size reserved, so the names stay where they are.
    unsigned& claimed = layouts_by_name_[made.name];
    for (const Layout layout : made.layouts) {
      const unsigned bit = 1U << static_cast<unsigned>(layout);
      if ((claimed & bit) != 0) {
        entry["name"].reject(
            fmt::format("the id {} is repeated; give this case another name", made.id(layout)));
      }
      claimed |= bit;
    }
  }

  JsonValue top_;
  std::string stem_;
  TensorReader tensors_;
  std::vector<Case> cases_;
  std::unordered_map<std::string_view, unsigned> layouts_by_name_;
};

}  // namespace

std::vector<Case> read_case_file(const std::filesystem::path& file) {
  return CaseFileReader(JsonValue::read(file), file).read();
}

std::vector<Case> parse_cases(std::string_view text, const std::filesystem::path& file) {
  return CaseFileReader(JsonValue::parse(text, file), file).read();
}

}  // namespace opgauge
