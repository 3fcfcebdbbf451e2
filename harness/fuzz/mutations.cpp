#include "harness/fuzz/mutations.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/edits/case_edits.h"
#include "harness/edits/sizes.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// Mostly small, since every remainder matters; now and then about a work group or a tile.
int64_t draw_size(Dice& dice) {
  constexpr std::array<int64_t, 7> kRoundSizes = {16, 32, 64, 128, 256, 512, 2048};
  if (dice.one_in(10)) {
    const int64_t round = dice.pick(kRoundSizes);
    return round + dice.between(-2, 3);
  }
  return dice.between(1, dice.one_in(4) ? 40 : 9);
}

/// Gives the sources the shapes of the graph's inputs. Inline data is cut or repeated.
void adopt_shapes(Case& drawn) {
  for (size_t input = 0; input < drawn.inputs.size(); ++input) {
    TensorSource& source = drawn.inputs[input];
    const Shape& shape = drawn.graph.values[input].type.shape;
    if (source.type.shape == shape) continue;
    if (!std::holds_alternative<Fill>(source.data)) {
      const Tensor data = load(source);
      source.data = Fill();
      if (data.count() > 0) source.data = window(data, Shape(shape.size()), shape);
    }
    source.type.shape = shape;
  }
}

void mutate_rank(Case& drawn, const Relatives& /*relatives*/, Dice& dice) {
  constexpr size_t kHighestRank = 6;
  const bool all_inputs = !dice.one_in(3);
  const bool grows = !dice.one_in(3);
  for (size_t input = 0; input < drawn.inputs.size(); ++input) {
    TensorSource& source = drawn.inputs[input];
    Shape& shape = source.type.shape;
    if (!std::holds_alternative<Fill>(source.data) || (!all_inputs && dice.one_in(2))) continue;
    if (grows && shape.size() < kHighestRank) shape.insert(shape.begin(), 1);
    if (!grows && !shape.empty()) shape.erase(shape.begin());
    drawn.graph.values[input].type.shape = shape;
  }
}

IntList other_dims(IntList dims, int64_t rank, Dice& dice) {
  const bool keeps_count = dice.one_in(2);
  const size_t count = keeps_count ? dims.size() : dice.between(0, rank);
  dims.clear();
  for (const uint32_t dim : RandomStream(dice.word()).shuffled(rank)) {
    if (dims.size() < count) dims.push_back(dice.one_in(3) ? dim - rank : dim);
  }
  return dims;
}

/// A value near `value`. A real number keeps its sign and its order of magnitude.
ArgumentValue varied(const Argument& argument, int64_t rank, Dice& dice) {
  const ArgumentValue& value = argument.value;
  const bool is_dim = names_dims(argument.name);
  const auto nudged = [&](int64_t whole) {
    return std::abs(whole / 2) > (1 << 30) ? whole : whole + dice.between(-3, 3);
  };
  if (const auto* flag = std::get_if<bool>(&value)) return !*flag;
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    return is_dim ? dice.between(-rank, rank) : nudged(*whole);
  }
  const auto scaled = [&](double real) {
    return static_cast<double>(
        static_cast<float>(real * static_cast<double>(dice.between(16, 64)) / 32));
  };
  if (const auto* real = std::get_if<double>(&value)) return scaled(*real);
  if (const auto* reals = std::get_if<RealList>(&value)) {
    RealList list = *reals;
    for (double& each : list) each = scaled(each);
    return list;
  }
  const auto* wholes = std::get_if<IntList>(&value);
  if (wholes == nullptr) return value;
  if (is_dim) return other_dims(*wholes, rank, dice);
  IntList list = *wholes;
  if (list.empty()) return list;
  int64_t& item = dice.pick(list);
  item = nudged(item);
  return list;
}

bool holds_tensors(const Argument& argument) { return !Node{{}, {argument}}.inputs().empty(); }

void mutate_argument(Case& drawn, const Relatives& relatives, Dice& dice) {
  Node& node = dice.pick(drawn.graph.nodes);
  const auto& parameters = reference::find_op(node.op).signature.parameters;
  std::vector<size_t> open;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].takes_none || !holds_tensors(node.arguments[i])) open.push_back(i);
  }
  if (open.empty()) return mutate_size(drawn, relatives, dice);
  const size_t position = dice.pick(open);
  Argument& argument = node.arguments[position];
  const Node& relative = dice.pick(relatives)->graph.nodes[0];
  if (holds_tensors(argument)) {
    if (dice.one_in(2)) argument.value = None();
  } else if (dice.one_in(2) && relative.op == node.op &&
             !holds_tensors(relative.arguments[position])) {
    argument = relative.arguments[position];
  } else {
    const std::vector<ValueId> inputs = node.inputs();
    argument.value =
        varied(argument, inputs.empty() ? 1 : drawn.graph[inputs[0]].type.rank(), dice);
  }
  drawn = without_unread_inputs(drawn);
}

bool is_special(const Case& tagged) { return std::ranges::count(tagged.tags, "special") > 0; }

void mutate_fill(Case& drawn, const Relatives& relatives, Dice& dice) {
  const Case& relative = *dice.pick(relatives);
  if (drawn.written_as_graph || is_special(relative) || is_special(drawn)) return;

  // The operands of one case were chosen to go together, so all of them are borrowed.
  for (size_t input = 0; input < drawn.inputs.size(); ++input) {
    const Value& ours = drawn.graph.values[input];
    for (size_t other = 0; other < relative.inputs.size(); ++other) {
      const Value& theirs = relative.graph.values[other];
      const auto* fill = std::get_if<Fill>(&relative.inputs[other].data);
      if (fill != nullptr && theirs.name == ours.name && theirs.type.dtype == ours.type.dtype) {
        drawn.inputs[input].data = *fill;
      }
    }
  }
}

void mutate_dtype(Case& drawn, const Relatives& relatives, Dice& dice) {
  const DType dtype = dice.pick(relatives)->dtype;
  if (drawn.written_as_graph || is_special(drawn)) return;
  for (size_t input = 0; input < drawn.inputs.size(); ++input) {
    TensorSource& source = drawn.inputs[input];
    if (source.type.dtype != drawn.dtype) continue;
    if (const auto* fill = std::get_if<Fill>(&source.data)) {
      check_fill(*fill, dtype);
    } else {
      source.data = load(source).to(dtype);
    }
    source.type.dtype = drawn.graph.values[input].type.dtype = dtype;
  }
  drawn.dtype = dtype;
}

void mutate_storage(Case& drawn, const Relatives& /*relatives*/, Dice& dice) {
  if (drawn.inputs.empty()) return;
  Value& value = drawn.graph.values[dice.below(drawn.inputs.size())];
  if (dice.one_in(3)) {
    value.constant = !value.constant;
  } else {
    value.layout = dice.pick(kLayouts);
  }
}

}  // namespace

void mutate_size(Case& drawn, const Relatives& /*relatives*/, Dice& dice) {
  const std::vector<SizeSlot> slots = size_slots(drawn.graph);
  if (slots.empty()) return;
  const SizeSlot& slot = dice.pick(slots);
  const int64_t size = slot.of(drawn.graph);

  // A size that something must divide stays a multiple of it when it is doubled or halved.
  const bool scales = dice.one_in(4) && size > 0 && size < (1 << 20);
  const int64_t other = !scales                           ? draw_size(dice)
                        : size % 2 == 0 && dice.one_in(2) ? size / 2
                                                          : size * 2;
  const std::vector<Graph> graphs = with_size(drawn.graph, drawn.dtype, slot, other);
  if (graphs.empty()) return;
  drawn.graph = dice.one_in(4) ? dice.pick(graphs) : graphs.front();
  adopt_shapes(drawn);
}

Mutation pick_mutation(Dice& dice) {
  constexpr std::array kMutations = {mutate_size,     mutate_size,     mutate_size,     mutate_size,
                                     mutate_argument, mutate_argument, mutate_argument, mutate_rank,
                                     mutate_fill,     mutate_dtype,    mutate_storage};
  return dice.pick(kMutations);
}

void add_resize(Case& drawn, Dice& dice) {
  std::vector<SizeSlot> slots = size_slots(drawn.graph);
  std::erase_if(slots,
                [&](const SizeSlot& slot) { return slot.argument || slot.of(drawn.graph) < 2; });
  if (slots.empty()) return;
  const SizeSlot& slot = dice.pick(slots);
  const int64_t smaller = dice.between(1, slot.of(drawn.graph) - 1);
  const std::vector<Graph> graphs = with_size(drawn.graph, drawn.dtype, slot, smaller);
  if (graphs.empty() || graphs[0].nodes != drawn.graph.nodes) return;

  std::vector<TensorSource> sources = drawn.inputs;
  for (size_t input = 0; input < sources.size(); ++input) {
    const Value& later = graphs[0].values[input];
    if (later.type == sources[input].type) continue;
    if (later.constant || !std::holds_alternative<Fill>(sources[input].data)) return;
    sources[input].later_shapes = {later.type.shape};
  }
  drawn.inputs = std::move(sources);
}

}  // namespace opgauge
