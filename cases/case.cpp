#include "cases/case.h"

#include <algorithm>

#include "cases/error.h"
#include "cases/json_file.h"
#include "cases/random.h"

namespace opgauge {

std::string Origin::locate(const std::string& below) const {
  if (!file) return "(generated)";
  try {
    return JsonValue::read(*file).nearest(pointer + below).place();
  } catch (const InputError&) {
    // The file has changed since it was read, and the caller has another error to tell.
    return file->string();
  }
}

std::string Case::id(Layout layout) const { return (name + '/').append(name_of(layout)); }

std::string Case::op() const { return written_as_graph ? "graph" : graph.nodes.front().op; }

size_t Case::run_count() const {
  for (const TensorSource& source : inputs) {
    if (!source.later_shapes.empty()) return source.later_shapes.size() + 2;
  }
  return 1;
}

const Shape& Case::input_shape(size_t input, size_t run) const {
  const TensorSource& source = inputs[input];
  const bool later = run >= 1 && run <= source.later_shapes.size();
  return later ? source.later_shapes[run - 1] : source.type.shape;
}

Tensor Case::input(size_t input, uint64_t seed, size_t run) const {
  const TensorSource& source = inputs[input];
  const auto* fill = std::get_if<Fill>(&source.data);
  if (fill == nullptr) return load(source);
  const Value& value = graph.values[input];
  const uint64_t stream = stream_of(value.name, stream_of(name, seed)) + (value.constant ? 0 : run);
  return generate(*fill, {source.type.dtype, input_shape(input, run)}, stream);
}

std::vector<Tensor> Case::all_inputs(uint64_t seed, size_t run) const {
  std::vector<Tensor> tensors;
  tensors.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) tensors.push_back(input(i, seed, run));
  return tensors;
}

Tensor load(const TensorSource& source) {
  const auto* stored = std::get_if<StoredTensor>(&source.data);
  if (stored == nullptr) return std::get<Tensor>(source.data).to(source.type.dtype);
  Tensor tensor = stored->read();
  if (tensor.dtype() == DType::Bool) {
    for (uint8_t& truth : tensor.elements<uint8_t>()) truth = std::min<uint8_t>(truth, 1);
  }
  return tensor.to(source.type.dtype);
}

}  // namespace opgauge
