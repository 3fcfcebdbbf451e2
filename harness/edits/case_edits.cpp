#include "harness/edits/case_edits.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "harness/binding.h"
#include "harness/edits/sizes.h"
#include "reference/bind.h"

namespace opgauge {
namespace {

void renumber(Node& node, const std::map<ValueId, ValueId>& new_ids) {
  for (ValueId& id : node.outputs) id = new_ids.at(id);
  for (Argument& argument : node.arguments) {
    if (auto* id = std::get_if<ValueId>(&argument.value)) *id = new_ids.at(*id);
    if (auto* list = std::get_if<ValueList>(&argument.value)) {
      for (std::optional<ValueId>& id : *list) {
        if (id) id = new_ids.at(*id);
      }
    }
  }
}

bool admits_data(const Case& edited, size_t input, const Tensor& data) {
  Graph graph = edited.graph;
  try {
    reference::bind(graph, edited.dtype,
                    [&](ValueId id) { return static_cast<size_t>(id) == input ? data : Tensor(); });
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Tensor window(const Tensor& tensor, const Shape& origin, const Shape& shape) {
  if (shape == tensor.shape() && std::ranges::count(origin, 0) == std::ssize(origin)) return tensor;
  Tensor part(tensor.dtype(), shape);
  const size_t size = size_of(tensor.dtype());
  // The last dim is copied in runs, each up to an edge of either tensor.
  for (int64_t flat = 0; flat < part.count();) {
    int64_t from = 0;
    int64_t stride = 1;
    int64_t rest = flat;
    for (size_t dim = shape.size(); dim-- > 0; rest /= shape[dim]) {
      from += (origin[dim] + rest % shape[dim]) % tensor.shape()[dim] * stride;
      stride *= tensor.shape()[dim];
    }
    const int64_t run = std::min(shape.back() - flat % shape.back(),
                                 tensor.shape().back() - from % tensor.shape().back());
    std::memcpy(&part.bytes()[flat * size], &tensor.bytes()[from * size], run * size);
    flat += run;
  }
  return part;
}

TensorSource inline_source(const Tensor& data) { return {data.type(), data}; }

Case run_as_case(Script& script, size_t run) {
  Case single = script.source();
  single.graph = script[run].graph();
  single.generation.reset();
  single.expected.clear();
  std::ranges::transform(script[run].inputs(), single.inputs.begin(), inline_source);
  return single;
}

Case with_nodes(const Case& bound, const std::vector<bool>& kept,
                const std::function<TensorSource(ValueId)>& source_of) {
  const Graph& whole = bound.graph;
  Case part = bound;
  part.fused = false;
  part.graph = {};
  part.inputs.clear();
  std::set<ValueId> read;
  std::set<ValueId> computed;
  for (size_t node = 0; node < whole.nodes.size(); ++node) {
    if (!kept[node]) continue;
    const Node& each = part.graph.nodes.emplace_back(whole.nodes[node]);
    for (const ValueId id : each.inputs()) read.insert(id);
    computed.insert(each.outputs.begin(), each.outputs.end());
  }
  std::map<ValueId, ValueId> new_ids;
  for (const ValueId id : read) {
    if (computed.contains(id)) continue;
    new_ids[id] = part.graph.add(whole[id]);
    part.inputs.push_back(whole.is_input(id) ? bound.inputs[static_cast<size_t>(id)]
                                             : source_of(id));
  }
  part.graph.input_count = part.inputs.size();
  for (const ValueId id : computed) {
    new_ids[id] = part.graph.add(whole[id]);
    if (!read.contains(id) || std::ranges::count(whole.outputs, id) > 0) {
      part.graph.outputs.push_back(new_ids[id]);
    }
  }
  for (Node& node : part.graph.nodes) renumber(node, new_ids);
  part.written_as_graph = part.graph.nodes.size() > 1;
  return part;
}

Case without_unread_inputs(const Case& edited) {
  Case pruned = with_nodes(edited, std::vector(edited.graph.nodes.size(), true), nullptr);
  Graph& graph = pruned.graph;
  Graph same_outputs = graph;
  if (graph.nodes.size() == 1 && rebind(same_outputs, pruned.dtype)) {
    graph.values.resize(graph.input_count);
    graph.outputs.clear();
    graph.nodes[0].outputs.clear();
  }
  return pruned;
}

void refit_indices(Case& edited, const IndexSource& indices_below) {
  std::set<int64_t, std::greater<>> limits;
  for (const Value& value : edited.graph.values) {
    limits.insert(value.type.shape.begin(), value.type.shape.end());
  }
  limits.erase(0);
  for (size_t input = 0; input < edited.inputs.size(); ++input) {
    auto* data = std::get_if<Tensor>(&edited.inputs[input].data);
    if (data == nullptr || is_floating(data->dtype()) || admits_data(edited, input, *data))
      continue;
    for (const int64_t limit : limits) {
      const Tensor refitted = indices_below(input, limit);
      if (!admits_data(edited, input, refitted)) continue;
      *data = refitted;
      break;
    }
  }
}

bool try_to_bind(Case& edited, uint64_t seed) {
  // `bind_case` would read the case's file for the place of an error that nobody sees.
  const Origin origin = std::exchange(edited.origin, {});
  bool is_valid = true;
  try {
    bind_case(edited, seed);
  } catch (const InputError&) {
    is_valid = false;
  }
  edited.origin = origin;
  return is_valid;
}

}  // namespace opgauge
