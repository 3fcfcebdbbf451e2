// Smaller sizes and lower ranks. The data is cropped, not drawn again, so that the values that
// fail survive.
#include <algorithm>
#include <set>

#include "harness/binding.h"
#include "harness/edits/case_edits.h"
#include "harness/edits/dice.h"
#include "harness/edits/sizes.h"
#include "harness/shrink/search.h"

namespace opgauge {
namespace {

constexpr int64_t kLanesOfATexel = 4;

/// From the smallest up. Many faults need the remainder that a size leaves in its last texel.
std::set<int64_t> smaller_sizes(int64_t size, int64_t least) {
  std::set<int64_t> sizes = {0, 1, 2, 3, 4, size % kLanesOfATexel + kLanesOfATexel};
  for (int64_t cut = size / 2; cut > 0; cut /= 2) {
    sizes.insert({size - cut, size - cut / kLanesOfATexel * kLanesOfATexel});
  }
  std::erase_if(sizes, [&](int64_t each) { return each < least || each >= size; });
  return sizes;
}

/// Where a crop from `size` to `smaller` may start: so that it holds the worst element, then at
/// either end.
std::vector<int64_t> crop_starts(const Result& result, int64_t size, int64_t smaller) {
  std::vector<int64_t> starts;
  const auto add = [&](int64_t start) {
    start = std::clamp<int64_t>(start, 0, size - smaller);
    if (std::ranges::count(starts, start) == 0) starts.push_back(start);
  };
  if (const auto& output = result.details->output; output && !output->worst.empty()) {
    for (size_t dim = 0; dim < output->type.shape.size(); ++dim) {
      const int64_t wrong = output->worst.front().index[dim];
      if (output->type.shape[dim] != size) continue;
      add(wrong - smaller + 1);
      add(wrong - wrong % kLanesOfATexel);
    }
  }
  add(0);
  add(size);
  return starts;
}

Tensor wrapped_indices(const Tensor& indices, int64_t start, int64_t limit) {
  const Tensor wide = indices.to(DType::Int64);
  Tensor wrapped(wide.type());
  std::ranges::transform(wide.elements<int64_t>(), wrapped.elements<int64_t>().begin(),
                         [&](int64_t index) { return ((index - start) % limit + limit) % limit; });
  return wrapped.to(indices.dtype());
}

/// `source` with the shapes of `graph`. Of `cut` elements, `start` are taken from the front of a
/// dim, and each dim that shrinks with it loses the same share there.
Case cropped(const Case& source, const Graph& graph, int64_t start, int64_t cut) {
  Case smaller = source;
  smaller.graph = graph;
  for (size_t input = 0; input < graph.input_count; ++input) {
    TensorSource& each = smaller.inputs[input];
    const Shape& shape = graph.values[input].type.shape;
    Shape origin(shape.size());
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      origin[dim] = (each.type.shape[dim] - shape[dim]) * start / cut;
      for (Shape& later : each.later_shapes) later[dim] = std::min(later[dim], shape[dim]);
    }
    if (auto* data = std::get_if<Tensor>(&each.data)) *data = window(*data, origin, shape);
    each.type.shape = shape;
  }
  refit_indices(smaller, [&](size_t input, int64_t limit) {
    return wrapped_indices(load(smaller.inputs[input]), start, limit);
  });
  return smaller;
}

bool shrink_slot(Search& search, const SizeSlot& slot) {
  const int64_t size = slot.of(search.best().graph);
  for (const int64_t smaller : smaller_sizes(size, slot.argument ? 0 : 1)) {
    if (search.is_out_of_time()) break;
    const std::vector<int64_t> starts =
        slot.argument ? std::vector<int64_t>{0} : crop_starts(search.result(), size, smaller);
    for (const Graph& graph : with_size(search.best().graph, search.best().dtype, slot, smaller)) {
      for (const int64_t start : starts) {
        if (search.offer(cropped(search.best(), graph, start, size - smaller))) return true;
      }
    }
  }
  return false;
}

Case with_later_shapes(Case source, size_t run, const Graph& graph) {
  for (size_t input = 0; input < graph.input_count; ++input) {
    std::vector<Shape>& shapes = source.inputs[input].later_shapes;
    if (!shapes.empty()) shapes[run - 1] = graph.values[input].type.shape;
  }
  return source;
}

/// The graph with each dim, in turn, at the size that `size_for` gives for it, where that is valid.
template <class SizeFor>
Graph with_dims_redrawn(Graph graph, DType case_dtype, SizeFor size_for) {
  for (const SizeSlot& slot : size_slots(graph)) {
    if (slot.argument) break;
    std::vector<Graph> valid = with_size(graph, case_dtype, slot, size_for(slot.of(graph)));
    if (!valid.empty()) graph = std::move(valid.back());
  }
  return graph;
}

int64_t largest_count(const Graph& graph) {
  int64_t largest = 0;
  for (const Value& value : graph.values) largest = std::max(largest, value.type.count());
  return largest;
}

bool shrink_later_slot(Search& search, const SizeSlot& slot, size_t run) {
  const Graph later = graph_of_run(search.best(), search.seed(), run);
  for (const int64_t smaller : smaller_sizes(slot.of(later), 1)) {
    for (const Graph& graph : with_size(later, search.best().dtype, slot, smaller)) {
      if (search.offer(with_later_shapes(search.best(), run, graph))) return true;
    }
  }
  return false;
}

/// Takes the leading dim, of size 1, from the inputs that `applies` to.
template <class Test>
Case without_leading_dims(Case source, Test applies) {
  for (size_t input = 0; input < source.inputs.size(); ++input) {
    TensorSource& each = source.inputs[input];
    Shape& shape = each.type.shape;
    if (shape.empty() || shape[0] != 1 || !applies(input, shape.size())) continue;
    shape.erase(shape.begin());
    for (Shape& later : each.later_shapes) later.erase(later.begin());
    if (auto* data = std::get_if<Tensor>(&each.data)) *data = data->reshaped(shape);
    source.graph.values[input].type.shape = shape;
  }
  return source;
}

/// Makes the arguments agree with inputs that had `rank` and have lost their first dim.
Case with_dims_renumbered(Case source, size_t rank) {
  for (Node& node : source.graph.nodes) {
    for (auto& [name, value] : node.arguments) {
      auto* list = std::get_if<IntList>(&value);
      if (!names_dims(name)) {
        if (list != nullptr && list->size() == rank && rank > 0) list->erase(list->begin());
      } else if (list != nullptr) {
        std::erase(*list, 0);
        for (int64_t& dim : *list) dim -= dim > 0 ? 1 : 0;
      } else if (auto* dim = std::get_if<int64_t>(&value); dim != nullptr && *dim > 0) {
        --*dim;
      }
    }
  }
  return source;
}

bool lower_rank(Search& search) {
  size_t highest = 0;
  for (const TensorSource& source : search.best().inputs) {
    highest = std::max(highest, source.type.shape.size());
  }
  const Case lower =
      without_leading_dims(search.best(), [&](size_t, size_t rank) { return rank == highest; });
  if (search.offer(with_dims_renumbered(lower, highest)) || search.offer(lower)) return true;
  for (size_t one = 0; one < lower.inputs.size(); ++one) {
    const auto is_it = [&](size_t input, size_t) { return input == one; };
    if (search.offer(without_leading_dims(search.best(), is_it))) return true;
  }
  return false;
}

}  // namespace

void shrink_sizes(Search& search) {
  // The largest first, since that makes all later trials quick.
  std::vector<SizeSlot> slots = size_slots(search.best().graph);
  std::ranges::stable_sort(slots, std::greater(), [&](const SizeSlot& slot) {
    return std::pair(!slot.argument, slot.of(search.best().graph));
  });
  for (const SizeSlot& slot : slots) {
    for (size_t run = 1; !slot.argument && run + 1 < search.best().run_count(); ++run) {
      while (shrink_later_slot(search, slot, run)) {
      }
    }
    while (shrink_slot(search, slot)) {
    }
  }
}

// Some faults need one dim to grow as others shrink, which no series of smaller steps reaches.
void shrink_by_chance(Search& search) {
  constexpr int64_t kSmallEnough = 16;
  constexpr int kMostDraws = 1000;
  constexpr size_t kMostTrials = 100;
  const size_t last_trial = search.trials() + kMostTrials;
  Dice dice(search.seed());
  for (int draw = 0; draw < kMostDraws && search.trials() < last_trial && !search.is_out_of_time();
       ++draw) {
    const Case& best = search.best();
    if (largest_count(best.graph) <= kSmallEnough || has_empty_value(best.graph)) return;
    const Graph small = with_dims_redrawn(
        best.graph, best.dtype, [&](int64_t) { return dice.one_in(2) ? 1 : dice.between(2, 9); });
    if (largest_count(small) > kSmallEnough) continue;
    Case candidate = cropped(best, small, 0, 1);
    for (size_t run = 1; run + 1 < candidate.run_count(); ++run) {
      const Graph later = with_dims_redrawn(small, best.dtype, [&](int64_t size) {
        return dice.between(1, std::max<int64_t>(size, 1));
      });
      candidate = with_later_shapes(std::move(candidate), run, later);
    }
    search.offer(std::move(candidate));
  }
}

void shrink_ranks(Search& search) {
  while (lower_rank(search)) {
  }
}

}  // namespace opgauge
