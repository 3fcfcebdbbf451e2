#include "harness/suite.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "cases/case_reader.h"
#include "cases/error.h"
#include "harness/binding.h"
#include "harness/case_cost.h"
#include "harness/parallel.h"
#include "harness/pattern.h"
#include "reference/op.h"

namespace opgauge {
namespace {

std::vector<Case> read_and_bind(const RunConfig& config) {
  const Paths files = find_case_files(config.selection.paths);
  std::vector<std::vector<Case>> by_file(files.size());
  parallel_for(files.size(), config.jobs, [&](size_t file) {
    by_file[file] = read_case_file(files[file]);
    for (Case& each : by_file[file]) {
      if (auto& generation = each.generation)
        generation->config = config.generation.applied_to(generation->config);
      bind_case(each, config.seed);
    }
  });
  std::vector<Case> cases;
  for (auto& of_file : by_file) std::ranges::move(of_file, std::back_inserter(cases));
  return cases;
}

void reject_shared_ids(const std::vector<Case>& cases) {
  std::unordered_map<std::string_view, const Case*> first_with_name;
  for (const Case& each : cases) {
    const Case& first = *first_with_name.emplace(each.name, &each).first->second;
    if (first.origin.file == each.origin.file) continue;
    reject("{}: the id {} is also that of {}; rename one file or one case", each.origin.locate(),
           each.name, first.origin.locate());
  }
}

/// `add`, `add.Tensor` and `aten.add` all name aten.add.Tensor.
std::vector<std::string> ops_named_by(const std::string& name) {
  if (name == "graph") return {name};
  std::vector<std::string> named;
  for (const reference::Op& op : reference::all_ops()) {
    const std::string& full = op.signature.name;
    const std::string dotted = full + '.';
    const std::string_view bare = std::string_view(dotted).substr(full.find('.') + 1);
    if (dotted.starts_with(name + '.') || bare.starts_with(name + '.')) named.push_back(full);
  }
  if (named.empty()) named.push_back(reference::find_op(name).signature.name);
  return named;
}

void reject_unknown_tags(const Selection& selection, const std::vector<Case>& cases) {
  if (selection.tags.empty()) return;
  std::set<std::string> used;
  for (const Case& each : cases) used.insert(each.tags.begin(), each.tags.end());
  for (const std::string& tag : selection.tags) {
    if (!used.contains(tag)) throw InputError(unknown_name("tag", tag, {used.begin(), used.end()}));
  }
}

template <class T>
bool is_among(const std::vector<T>& wanted, const T& value) {
  return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

bool has_any_tag(const Case& tagged, const std::vector<std::string>& tags) {
  return std::ranges::find_first_of(tagged.tags, tags) != tagged.tags.end();
}

void keep_selected(const Selection& selection, Suite& suite) {
  reject_unknown_tags(selection, suite.cases);
  std::vector<std::string> ops;
  for (const std::string& name : selection.ops) {
    std::ranges::move(ops_named_by(name), std::back_inserter(ops));
  }
  suite.keep_only([&](const Case& each, Layout layout) {
    return is_among(selection.layouts, layout) && is_among(selection.dtypes, each.dtype) &&
           (ops.empty() || is_among(ops, each.op())) &&
           !has_any_tag(each, selection.excluded_tags) &&
           (selection.tags.empty() || has_any_tag(each, selection.tags)) &&
           (selection.id_patterns.empty() || matches_any(selection.id_patterns, each.id(layout)));
  });
}

/// A sum, so that it does not depend on the order in which the files were named.
std::string hash_of_ids(const std::vector<Case>& cases) {
  uint64_t hash = 0;
  for (const Case& each : cases) {
    for (const Layout layout : each.layouts) {
      hash += XXH3_64bits_withSeed(each.name.data(), each.name.size(), static_cast<int>(layout));
    }
  }
  return fmt::format("{:016x}", hash);
}

/// Deals the cases out, the costliest first, each to the shard that has the least so far.
void keep_shard(const Selection& selection, std::vector<Case>& cases) {
  if (selection.shard_count == 1) return;
  std::vector<std::tuple<int64_t, std::string_view, size_t>> by_cost;
  by_cost.reserve(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    by_cost.emplace_back(estimated_cost(cases[i]), cases[i].name, i);
  }
  std::ranges::sort(by_cost, std::greater());

  std::vector<int64_t> load(std::min<size_t>(selection.shard_count, cases.size()));
  for (const auto& [cost, name, position] : by_cost) {
    const auto lightest = std::ranges::min_element(load);
    *lightest += cost;
    if (lightest - load.begin() + 1 != selection.shard_index) cases[position].layouts.clear();
  }
  std::erase_if(cases, [](const Case& each) { return each.layouts.empty(); });
}

}  // namespace

size_t Suite::size() const {
  return std::accumulate(cases.begin(), cases.end(), size_t{0},
                         [](size_t sum, const Case& each) { return sum + each.layouts.size(); });
}

std::vector<std::string> Suite::ids() const {
  std::vector<std::string> all;
  for (const Case& each : cases) {
    for (const Layout layout : each.layouts) all.push_back(each.id(layout));
  }
  return all;
}

void Suite::keep_only(const std::function<bool(const Case&, Layout)>& wanted) {
  for (Case& each : cases) {
    std::erase_if(each.layouts, [&](Layout layout) { return !wanted(each, layout); });
  }
  std::erase_if(cases, [](const Case& each) { return each.layouts.empty(); });
}

Suite load_suite(const RunConfig& config) {
  Suite suite{read_and_bind(config)};
  reject_shared_ids(suite.cases);
  keep_selected(config.selection, suite);
  suite.selection_hash = hash_of_ids(suite.cases);
  keep_shard(config.selection, suite.cases);
  return suite;
}

Suite load_nonempty_suite(const RunConfig& config) {
  Suite suite = load_suite(config);
  require(!suite.cases.empty(), "no case matches the selection");
  return suite;
}

Suite load_all_cases(RunConfig config) {
  Suite all{read_and_bind(config)};
  if (config.selection.paths == config.selection.usual_paths) return all;
  config.selection.paths = config.selection.usual_paths;
  std::ranges::move(read_and_bind(config), std::back_inserter(all.cases));
  return all;
}

Case load_case(RunConfig config, const std::string& id) {
  // An id starts with its file's stem, so the other files need not be read.
  Paths files = find_case_files(config.selection.paths);
  std::erase_if(files,
                [&](const auto& file) { return !id.starts_with(file.stem().string() + '/'); });
  if (!files.empty()) config.selection.paths = files;

  std::vector<std::string> ids;
  for (Case& each : load_suite(config).cases) {
    for (const Layout layout : each.layouts) {
      if (ids.emplace_back(each.id(layout)) != id) continue;
      each.layouts = {layout};
      return std::move(each);
    }
  }
  reject(
      "{}{}", unknown_name("id", id, ids),
      files.empty() ? " If the case is in a file of your own, name that file after the id." : "");
}

}  // namespace opgauge
