// Ops that join, split, pad or overwrite parts of tensors, and the cast.
#include <algorithm>
#include <cmath>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/pointwise.h"
#include "reference/ops/view.h"

namespace opgauge::reference {
namespace {

/// cat passes over a tensor of shape [0], whatever the rank of the others.
std::vector<ValueId> joined_tensors(const Call& call) {
  std::vector<ValueId> tensors = call->inputs();
  std::erase_if(tensors, [&](ValueId id) { return call.type(id).shape == Shape{0}; });
  return tensors;
}

OutputTypes cat_shape(const Call& call) {
  require(!call->inputs().empty(), "needs at least one tensor");
  const DType dtype = result_type(call, call->inputs());
  const std::vector<ValueId> tensors = joined_tensors(call);
  if (tensors.empty()) return {{dtype, {0}}};

  const Shape& first = call.type(tensors[0]).shape;
  require(!first.empty(), "tensors of rank 0 cannot be joined");
  const int64_t dim = wrap_dim(call->integer("dim"), std::ssize(first));
  Shape shape = first;
  int64_t total = 0;
  for (const ValueId id : tensors) {
    const Shape& part = call.type(id).shape;
    if (part.size() == shape.size()) shape[dim] = part[dim];
    if (part != shape) {
      reject("shapes {} and {} differ other than on dim {}", describe(first), describe(part), dim);
    }
    total += part[dim];
  }
  shape[dim] = total;
  return {{dtype, shape}};
}

constexpr auto kCat = []<class T>(T, const Call& call) -> Estimates {
  Tensor result(carrier<T>(call.output().dtype), call.output().shape);
  int64_t start = 0;
  for (const ValueId id : joined_tensors(call)) {
    const int64_t dim = wrap_dim(call->integer("dim"), call.output().rank());
    View place(result.shape());
    place.narrow(dim, start, call.type(id).shape[dim]);
    place.write(call.data(id).to(result.dtype()), result);
    start += place.shape[dim];
  }
  return {{result}};
};

std::vector<View> split_parts(const Call& call) {
  const TensorType& self = call.type("self");
  require(self.rank() > 0, "a tensor of rank 0 cannot be split");
  const int64_t dim = wrap_dim(call->integer("dim"), self.rank());
  const Shape& sizes = call->integers("split_sizes");
  require(!sizes.empty(), "split_sizes is empty, so there is no output to judge");
  std::vector<View> parts;
  int64_t start = 0;
  for (const int64_t size : sizes) {
    require(size >= 0, "split_sizes must not be negative, but holds {}", size);
    if (size > self.shape[dim] - start) break;
    parts.emplace_back(self.shape).narrow(dim, start, size);
    start += size;
  }
  if (parts.size() != sizes.size() || start != self.shape[dim]) {
    reject("split_sizes {} do not add up to {}", describe(sizes), self.shape[dim]);
  }
  return parts;
}

OutputTypes split_shapes(const Call& call) {
  OutputTypes types;
  for (const View& part : split_parts(call)) types.push_back({call.type("self").dtype, part.shape});
  return types;
}

constexpr auto kSplit = [](auto, const Call& call) {
  const Tensor self = call.data("self");
  Estimates parts;
  for (const View& part : split_parts(call)) parts.push_back({part.read(self)});
  return parts;
};

/// Calls `visit(dim, before, after)` for each padded dim. A negative amount crops.
template <class Visit>
void for_each_padded_dim(const Call& call, Visit visit) {
  const Shape& pad = call->integers("pad");
  for (int64_t pair = 0; pair < std::ssize(pad) / 2; ++pair) {
    visit(call.type("self").rank() - 1 - pair, pad[2 * pair], pad[2 * pair + 1]);
  }
}

OutputTypes constant_pad_shape(const Call& call) {
  TensorType type = call.type("self");
  const Shape& pad = call->integers("pad");
  require(pad.size() % 2 == 0 && pad.size() <= 2 * type.shape.size(),
          "pad must hold pairs for at most {} dims, but has {} entries", type.rank(), pad.size());
  if (std::ranges::any_of(pad, [](int64_t amount) { return amount > 0; })) {
    require_scalar_fits(type.dtype, call, "value");
  }
  for_each_padded_dim(call, [&](int64_t dim, int64_t before, int64_t after) {
    int64_t& size = type.shape[dim];
    require(add_sizes(size + std::min<int64_t>(before, 0), std::min<int64_t>(after, 0)) >= 0,
            "pads of {} and {} crop more than the size {}", before, after, size);
    size = add_sizes(add_sizes(size, before), after);
  });
  return {type};
}

constexpr auto kConstantPad = []<class T>(T, const Call& call) -> Estimates {
  const DType dtype = call.output().dtype;
  const Tensor value = scalar_in(carrier<float>(dtype), call, "value").to(carrier<T>(dtype));
  Tensor result = broadcast_to(value, call.output().shape);
  View kept(call.shape("self"));
  View place(result.shape());
  for_each_padded_dim(call, [&](int64_t dim, int64_t before, int64_t after) {
    const int64_t cropped = std::max<int64_t>(-before, 0);
    const int64_t length = kept.shape[dim] - cropped + std::min<int64_t>(after, 0);
    kept.narrow(dim, cropped, length);
    place.narrow(dim, std::max<int64_t>(before, 0), length);
  });
  place.write(kept.read(call.data("self")).to(result.dtype()), result);
  return {{result}};
};

/// A copy of its own, which may be written to.
Tensor writable_copy(const Tensor& tensor) {
  return read_strided(tensor, tensor.shape(), strides_of(tensor.shape()));
}

template <class T>
Estimate cast_to(DType dtype, const Tensor& source) {
  Estimate cast{source.to(carrier<T>(dtype))};
  if (is_floating(source.dtype()) && !is_floating(dtype) && dtype != DType::Bool) {
    // C++, and so PyTorch, leaves the result open where the integer dtype cannot hold the value.
    cast.bound = map_elements<T>([=](T x) { return truncates_into(dtype, x) ? 0 : kAnyValue; },
                                 source.to(kDTypeOf<T>));
  }
  return cast;
}

OutputTypes slice_scatter_shape(const Call& call) {
  const Shape slice = sliced(call).shape;
  if (call.shape("src") != slice) {
    reject("src has shape {}, but the slice has {}", describe(call.shape("src")), describe(slice));
  }
  return {call.type("self")};
}

constexpr auto kSliceScatter = []<class T>(T, const Call& call) -> Estimates {
  const View place = sliced(call);
  const Estimate source = cast_to<T>(call.output().dtype, call.data("src"));
  Estimate result{writable_copy(call.data("self").to(source.value.dtype()))};
  place.write(source.value, result.value);
  if (source.bound) {
    result.bound = broadcast_to(Tensor::of<float>({}, {0}), call.output().shape);
    place.write(source.bound, result.bound);
  }
  return {result};
};

OutputTypes tril_shape(const Call& call) {
  const TensorType& self = call.type("self");
  require(self.rank() >= 2, "needs a rank of at least 2, but it is {}", self.rank());
  return {self};
}

constexpr auto kTril = [](auto, const Call& call) -> Estimates {
  Tensor result = writable_copy(call.data("self"));
  const int64_t columns = result.shape().back();
  const int64_t rows = result.shape().end()[-2];
  const int64_t diagonal = std::clamp(call->integer("diagonal"), -rows, columns);
  const size_t width = size_of(result.dtype());
  for (int64_t row = 0; row * columns < result.count(); ++row) {
    const int64_t kept = std::clamp<int64_t>(row % rows + diagonal + 1, 0, columns);
    std::ranges::fill(
        result.bytes().subspan((row * columns + kept) * width, (columns - kept) * width),
        std::byte{0});
  }
  return {{result}};
};

TensorType cast_type(const Call& call) {
  const TensorType& self = call.type("self");
  return {call->has("dtype") ? call->dtype("dtype") : self.dtype, self.shape};
}

constexpr auto kCast = []<class T>(T, const Call& call) -> Estimates {
  return {cast_to<T>(call.output().dtype, call.data("self"))};
};

}  // namespace

Ops assembling_ops() {
  return {
      define("aten.cat.default(Tensor[] tensors, int dim=0)", cat_shape, kCat),
      define("aten.split_with_sizes_copy.default(Tensor self, int[] split_sizes, int dim=0)",
             split_shapes, kSplit),
      define("aten.constant_pad_nd.default(Tensor self, int[] pad, Scalar value=0)",
             constant_pad_shape, kConstantPad),
      define("aten.slice_scatter.default(Tensor self, Tensor src, int dim=0, int? start=None, "
             "int? end=None, int step=1)",
             slice_scatter_shape, kSliceScatter),
      define("aten.tril.default(Tensor self, int diagonal=0)", tril_shape, kTril),
      pointwise("aten._to_copy.default(Tensor self, ScalarType? dtype=None)", cast_type, kCast),
  };
}

}  // namespace opgauge::reference
