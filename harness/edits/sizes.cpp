#include "harness/edits/sizes.h"

#include <algorithm>
#include <deque>
#include <set>

#include "reference/bind.h"

namespace opgauge {
namespace {

constexpr size_t kMostRepairsTried = 150;
constexpr size_t kMostRepairsKept = 2;

bool may_be_size(const std::string& name) {
  return !names_dims(name) && !name.ends_with("mode") && !name.ends_with("zero_point") &&
         !name.starts_with("quant_");
}

template <class AnyGraph>
auto& slot_in(AnyGraph& graph, const SizeSlot& slot) {
  if (!slot.argument) return graph.values[slot.owner].type.shape[slot.position];
  auto& value = graph.nodes[slot.owner].arguments[*slot.argument].value;
  auto* list = std::get_if<IntList>(&value);
  return list != nullptr ? (*list)[slot.position] : std::get<int64_t>(value);
}

/// The search for what else must change once one size has gone from `before` to `after`.
class SizeChange {
 public:
  SizeChange(const Graph& graph, DType case_dtype, const SizeSlot& slot, int64_t size)
      : graph_(graph), dtype_(case_dtype), slots_(size_slots(graph)) {
    for (const SizeSlot& each : slots_) original_.push_back(each.of(graph));
    changed_ = std::ranges::find(slots_, slot) - slots_.begin();
    before_ = original_[changed_];
    after_ = size;
  }

  std::vector<Graph> solve() {
    consider(with_equal_ones([](const SizeSlot& slot) { return !slot.argument; }));
    const Sizes all_equal = with_equal_ones([](const SizeSlot&) { return true; });
    consider(all_equal);
    consider(with_equal_ones([](const SizeSlot&) { return false; }));
    if (!valid_.empty()) consider(with_needless_changes_undone(all_equal));
    repair();
    return std::move(valid_);
  }

 private:
  using Sizes = std::vector<int64_t>;

  template <class Test>
  Sizes with_equal_ones(Test follows) const {
    Sizes sizes = original_;
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (i == changed_ || (sizes[i] == before_ && follows(slots_[i]))) sizes[i] = after_;
    }
    return sizes;
  }

  std::optional<std::string> bind_at(const Sizes& sizes) {
    for (size_t i = 0; i < sizes.size(); ++i) slots_[i].in(graph_) = sizes[i];
    return rebind(graph_, dtype_);
  }

  Sizes with_needless_changes_undone(Sizes sizes) {
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (i == changed_ || sizes[i] == original_[i]) continue;
      const int64_t changed = std::exchange(sizes[i], original_[i]);
      if (bind_at(sizes)) sizes[i] = changed;
    }
    return sizes;
  }

  /// A change that leaves the error as it was has not helped, and is not followed up.
  void consider(const Sizes& sizes, const std::string& error_before = "") {
    if (!tried_.insert(sizes).second) return;
    if (const auto error = bind_at(sizes); !error) {
      valid_.push_back(graph_);
    } else if (*error != error_before) {
      invalid_.emplace_back(sizes, *error);
    }
  }

  /// One more size follows at each step: in proportion, or by the same difference.
  void repair() {
    const size_t enough = valid_.empty() ? kMostRepairsKept : 0;
    for (; !invalid_.empty() && valid_.size() < enough; invalid_.pop_front()) {
      const auto& [sizes, error] = invalid_.front();
      for (size_t i = 0; i < sizes.size() && valid_.size() < enough; ++i) {
        if (sizes[i] != original_[i] || tried_.size() > kMostRepairsTried) continue;
        for (const int64_t size : followers_of(sizes[i])) {
          Sizes next = sizes;
          next[i] = size;
          consider(next, error);
        }
      }
    }
  }

  Sizes followers_of(int64_t size) const {
    constexpr int64_t kLargestThatFollows = int64_t{1} << 30;
    if (size <= 0 || std::max({size, before_, after_}) > kLargestThatFollows) return {};
    Sizes followers;
    if (before_ > 0 && size * after_ % before_ == 0) followers.push_back(size * after_ / before_);
    if (size + after_ > before_) followers.push_back(size + after_ - before_);
    return followers;
  }

  Graph graph_;
  DType dtype_;
  std::vector<SizeSlot> slots_;
  Sizes original_;
  size_t changed_;
  int64_t before_;
  int64_t after_;

  std::set<Sizes> tried_;
  std::deque<std::pair<Sizes, std::string>> invalid_;
  std::vector<Graph> valid_;
};

}  // namespace

int64_t& SizeSlot::in(Graph& graph) const { return slot_in(graph, *this); }
int64_t SizeSlot::of(const Graph& graph) const { return slot_in(graph, *this); }

bool names_dims(const std::string& argument) { return argument.starts_with("dim"); }

std::vector<SizeSlot> size_slots(const Graph& graph) {
  std::vector<SizeSlot> slots;
  for (size_t input = 0; input < graph.input_count; ++input) {
    for (size_t dim = 0; dim < graph.values[input].type.shape.size(); ++dim) {
      slots.push_back({input, std::nullopt, dim});
    }
  }
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    const std::vector<Argument>& arguments = graph.nodes[node].arguments;
    for (size_t argument = 0; argument < arguments.size(); ++argument) {
      const auto& [name, value] = arguments[argument];
      if (!may_be_size(name)) continue;
      const auto* list = std::get_if<IntList>(&value);
      const size_t count = list != nullptr ? list->size() : std::holds_alternative<int64_t>(value);
      for (size_t i = 0; i < count; ++i) slots.push_back({node, argument, i});
    }
  }
  return slots;
}

std::optional<std::string> rebind(Graph& graph, DType case_dtype) {
  try {
    for (size_t input = 0; input < graph.input_count; ++input) {
      check_shape(graph.values[input].type.shape);
    }
    reference::bind(graph, case_dtype, [](ValueId) { return Tensor(); });
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<Graph> with_size(const Graph& graph, DType case_dtype, const SizeSlot& slot,
                             int64_t size) {
  return SizeChange(graph, case_dtype, slot, size).solve();
}

}  // namespace opgauge
