// Convolution, pooling and resampling. ggml names the width before the height.
#include <algorithm>

#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {
namespace {

struct Pair {
  int height;
  int width;
};

/// A list of one stands for both dims.
Pair pair_of(const IntList& values) {
  need(std::ranges::max(values) <= 1 << 24, "ggml takes window sizes up to 2^24");
  return {static_cast<int>(values.front()), static_cast<int>(values.back())};
}

/// A 1D convolution is a 2D one of height 1, where the argument is `neutral`.
Pair convolution_pair(const Call& call, std::string_view name, int neutral) {
  Pair pair = pair_of(call->integers(name));
  if (call.output().rank() == 3) pair.height = neutral;
  return pair;
}

Shape as_image(Shape shape) {
  need(shape.size() <= GGML_MAX_DIMS, "the adapter has no 3D convolution");
  if (shape.size() == 3) shape.insert(shape.begin() + 2, 1);
  return shape;
}

Array forward_convolution(const Call& call, const Array& input, const Array& weight) {
  const int64_t groups = call->integer("groups");
  need(groups == 1 || (groups == input.size(1) && groups == weight.size(0)),
       "ggml's convolutions are dense or depthwise");
  const Pair stride = convolution_pair(call, "stride", 1);
  const Pair padding = convolution_pair(call, "padding", 0);
  const Pair dilation = convolution_pair(call, "dilation", 1);
  return weight.into(as_image(call.output().shape),
                     groups == 1 ? ggml_conv_2d_direct : ggml_conv_2d_dw_direct, input.tensor(),
                     stride.width, stride.height, padding.width, padding.height, dilation.width,
                     dilation.height);
}

/// ggml's has no padding, so its result is cropped.
Array transposed_convolution(const Call& call, const Array& input, const Array& weight) {
  const Pair stride = pair_of(call->integers("stride"));
  const Pair padding = convolution_pair(call, "padding", 0);
  need(call->integer("groups") == 1 && stride.height == stride.width &&
           std::ranges::max(call->integers("dilation")) == 1,
       "ggml's transposed convolution has one stride, no dilation and no groups");
  const Shape wanted = as_image(call.output().shape);
  Shape full = wanted;
  for (const int dim : {2, 3}) full[dim] = (input.size(dim) - 1) * stride.width + weight.size(dim);
  need(padding.height + wanted[2] <= full[2] && padding.width + wanted[3] <= full[3],
       "ggml's transposed convolution has no output padding");
  Array result = weight.into(full, ggml_conv_transpose_2d_p0, input.tensor(), stride.width);
  if (full == wanted) return result;
  return result.strided(wanted, strides_of(full), padding.height * full[3] + padding.width);
}

Array convolution(const Call& call) {
  const Array input = call.number32("input").reshaped(as_image(call.type("input").shape));
  const Array weight = call.number("weight").reshaped(as_image(call.type("weight").shape));
  Array result = call->flag("transposed") ? transposed_convolution(call, input, weight)
                                          : forward_convolution(call, input, weight);
  if (!call->has("bias")) return result;
  return broadcast(ggml_add, result, call.number("bias").reshaped({result.size(1), 1, 1}));
}

Array pool(const Call& call, ggml_op_pool kind) {
  const Array self = call.number32("self");
  const Pair kernel = pair_of(call->integers("kernel_size"));
  const Pair stride = call->integers("stride").empty() ? kernel : pair_of(call->integers("stride"));
  const Pair padding = pair_of(call->integers("padding"));
  const Shape& shape = call.output().shape;
  const auto stays_inside = [&](int dim, int size, int step, int margin) {
    return (shape.end()[dim] - 1) * step + size <= self.size(dim) + 2 * margin;
  };
  need(stays_inside(-2, kernel.height, stride.height, padding.height) &&
           stays_inside(-1, kernel.width, stride.width, padding.width),
       "ggml's pools have no ceil_mode");
  return self.into(shape, ggml_pool_2d, kind, kernel.width, kernel.height, stride.width,
                   stride.height, static_cast<float>(padding.width),
                   static_cast<float>(padding.height));
}

Array average_pool(const Call& call) {
  need(!call->has("divisor_override") &&
           (call->flag("count_include_pad") || std::ranges::max(call->integers("padding")) == 0),
       "ggml's average pool always divides by the size of its kernel");
  return pool(call, GGML_OP_POOL_AVG);
}

Array max_pool(const Call& call) {
  need(std::ranges::max(call->integers("dilation")) == 1, "ggml's pools have no dilation");
  return pool(call, GGML_OP_POOL_MAX);
}

Array resample(const Call& call, uint32_t mode) {
  const Array input = call.number32("input");
  const Shape& shape = call.output().shape;
  if (call->has("scale_factors") && (mode & GGML_SCALE_FLAG_ALIGN_CORNERS) == 0) {
    const auto is_exact = [&](int dim) {
      return call->reals("scale_factors")[dim - 2] * static_cast<double>(input.size(dim)) ==
             static_cast<double>(shape[dim]);
    };
    need(is_exact(2) && is_exact(3), "ggml scales by the ratio of the sizes");
  }
  return input.into(shape, ggml_interpolate, shape[3], shape[2], shape[1], shape[0], mode);
}

}  // namespace

void add_image_operators(Operators& table) {
  table["aten.convolution.default"] = convolution;
  table["aten.avg_pool2d.default"] = average_pool;
  table["aten.max_pool2d.default"] = max_pool;
  table["aten.upsample_nearest2d.vec"] = [](const Call& call) {
    return resample(call, GGML_SCALE_MODE_NEAREST);
  };
  table["aten.upsample_bilinear2d.vec"] = [](const Call& call) {
    const uint32_t corners = call->flag("align_corners") ? GGML_SCALE_FLAG_ALIGN_CORNERS : 0;
    return resample(call, corners | GGML_SCALE_MODE_BILINEAR);
  };
}

}  // namespace opgauge::ggml
