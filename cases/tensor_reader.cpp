#include "cases/tensor_reader.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "cases/inline_data.h"
#include "cases/npy.h"

namespace opgauge {
namespace {

Shape read_shape(const JsonValue& written) {
  Shape shape;
  for (const JsonValue& size : written.items()) shape.push_back(size.integer());
  written.blame([&] { check_shape(shape); });
  return shape;
}

Fill read_fill(const JsonValue& written, DType dtype) {
  Fill fill;
  if (written.kind() == JsonKind::Text) {
    fill.kind = written.text();
  } else if (written.kind() == JsonKind::Object && written.members().size() == 1) {
    const auto [kind, parameters] = written.members().front();
    fill.kind = kind;
    for (const JsonValue& each : parameters.one_or_more()) {
      fill.parameters.push_back(each.kind() == JsonKind::Flag ? double(each.flag())
                                                              : each.number());
    }
  } else {
    written.reject(R"(a fill is a name, or one name with its parameters: {"uniform": [0, 1]})");
  }
  written.blame([&] { check_fill(fill, dtype); });
  return fill;
}

void forbid_beside(const JsonValue& tensor, std::string_view given,
                   std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto found = tensor.find(key)) {
      found->reject(fmt::format(R"(a tensor with "{}" cannot have "{}")", given, key));
    }
  }
}

void read_shapes(const JsonValue& written, TensorSource& source) {
  const std::vector<JsonValue> shapes = written.items();
  if (shapes.empty()) written.reject("list at least one shape");
  const Shape& first = source.type.shape = read_shape(shapes.front());
  for (const JsonValue& later : std::span(shapes).subspan(1)) {
    const Shape& shape = source.later_shapes.emplace_back(read_shape(later));
    if (std::ranges::equal(shape, first, std::less_equal())) continue;
    later.reject(fmt::format("{} must have the rank of the first shape, {}, and no larger size",
                             describe(shape), describe(first)));
  }
}

TensorSource read_generated(const JsonValue& tensor, DType dtype) {
  const std::optional<JsonValue> fill = tensor.find("fill");
  TensorSource source{{dtype, {}}, fill ? read_fill(*fill, dtype) : Fill()};
  if (const auto shapes = tensor.find("shapes")) {
    forbid_beside(tensor, "shapes", {"shape", "key"});
    read_shapes(*shapes, source);
  } else if (const auto shape = tensor.find("shape")) {
    forbid_beside(tensor, "shape", {"key"});
    source.type.shape = read_shape(*shape);
  } else {
    tensor.reject(R"(a tensor needs "shape", "shapes", "data" or "file")");
  }
  return source;
}

}  // namespace

DType read_dtype(const JsonValue& name) {
  return name.blame([text = name.text()] { return parse_dtype(text); });
}

Layout read_layout(const JsonValue& name) {
  return name.blame([text = name.text()] { return parse_layout(text); });
}

TensorSource TensorReader::read(const JsonValue& tensor, DType case_dtype) {
  tensor.allow_keys(
      {"shape", "shapes", "dtype", "layout", "constant", "fill", "data", "file", "key"});
  const std::optional<JsonValue> named = tensor.find("dtype");
  DType dtype = named && named->spelling() != "case" ? read_dtype(*named) : case_dtype;
  if (tensor.find("data")) return read_inline(tensor, dtype);
  if (!tensor.find("file")) return read_generated(tensor, dtype);

  StoredTensor stored = find_stored(tensor);
  if (!named && stored.type.dtype != DType::Float64) dtype = stored.type.dtype;
  if (!named && stored.type.dtype == DType::Float64 && !is_floating(dtype)) dtype = DType::Float32;
  if (const auto shape = tensor.find("shape"); shape && read_shape(*shape) != stored.type.shape) {
    shape->reject(fmt::format("the tensor in the file has shape {}", describe(stored.type.shape)));
  }
  return {{dtype, stored.type.shape}, std::move(stored)};
}

TensorSource TensorReader::read_inline(const JsonValue& tensor, DType dtype) {
  forbid_beside(tensor, "data", {"fill", "file", "key", "shapes"});
  const JsonValue data = tensor["data"];
  Tensor& shared = inline_data_[{data.ordinal(), dtype}];
  Tensor elements = shared ? shared : read_inline_data(data, dtype);
  if (!shared && data.objects_with("each").empty()) shared = elements;

  if (const auto written = tensor.find("shape")) {
    const Shape shape = read_shape(*written);
    if (elements.count() != element_count(shape)) {
      data.reject(fmt::format("shape {} needs {} values, but the data has {}", describe(shape),
                              element_count(shape), elements.count()));
    }
    if (elements.type().rank() > 1 && elements.count() > 0 && elements.shape() != shape) {
      data.reject(fmt::format("the data is nested as {}, but the shape is {}",
                              describe(elements.shape()), describe(shape)));
    }
    elements = elements.reshaped(shape);
  }
  return {elements.type(), elements};
}

StoredTensor TensorReader::find_stored(const JsonValue& tensor) {
  forbid_beside(tensor, "file", {"fill", "shapes"});
  const JsonValue name = tensor["file"];
  const std::filesystem::path file = folder_ / name.text();
  if (file.extension() == ".npy") {
    if (const auto key = tensor.find("key")) key->reject("a .npy file holds one tensor and no key");
    return name.blame([&] { return read_npy_header(file); });
  }
  if (file.extension() != ".safetensors")
    name.reject("a tensor file is a .npy or .safetensors file");
  const SafetensorsIndex& index =
      *name.blame([&] { return &safetensors_.try_emplace(file, file).first->second; });
  if (!tensor.find("key")) {
    const std::vector<std::string> keys = index.keys();
    if (keys.size() == 1) return name.blame([&] { return index.find(keys.front()); });
    name.reject(fmt::format(R"(this file holds {} tensors, so "key" must name one: {:.300})",
                            keys.size(), fmt::to_string(fmt::join(keys, ", "))));
  }
  const JsonValue key = tensor["key"];
  return key.blame([&index, text = key.text()] { return index.find(text); });
}

}  // namespace opgauge
