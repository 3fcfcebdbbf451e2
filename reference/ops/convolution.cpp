#include "reference/ops/convolution.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/gemm.h"
#include "reference/ops/operands.h"

namespace opgauge::reference {
namespace {

/// The unfolded input is made a block at a time, small enough to stay in the cache.
constexpr int64_t kUnfoldedElements = int64_t{1} << 18;
constexpr int64_t kUnfoldedColumns = 512;

int64_t convolved_channels(int64_t channels, const Shape& weight, int64_t groups, bool transposed) {
  require(groups > 0, "groups must be positive, but is {}", groups);
  require(weight[0] >= groups && weight[0] % groups == 0,
          "the weight's first size, {}, must be a positive multiple of groups, {}", weight[0],
          groups);
  const int64_t expected = transposed ? weight[0] : weight[1] * groups;
  require(channels == expected, "the weight is for {} input channels, but the input has {}",
          expected, channels);
  // As in PyTorch, an input without channels gives an output without any.
  if (channels == 0) return 0;
  return transposed ? weight[1] * groups : weight[0];
}

void spread_window(Window& window, int64_t output_padding) {
  require(output_padding < std::max(window.stride, window.dilation),
          "output_padding must be less than the stride or the dilation, but is {}", output_padding);
  window.output =
      (window.input - 1) * window.stride - 2 * window.padding + window.extent() + output_padding;
  require(window.output > 0, "the output would have a size of {}", window.output);
}

Convolution convolution_of(const Call& call) {
  return {call, call.shape("input"), call.shape("weight"), call->flag("transposed")};
}

OutputTypes convolution_shape(const Call& call) {
  const TensorType& input = call.type("input");
  expect_not_bool(call, "input");
  expect_rank(call, "weight", 3, 5);
  const int64_t rank = call.type("weight").rank();
  expect_rank(call, "input", rank, rank);
  expect_dtype(call, "weight", input.dtype);
  expect_dtype(call, "bias", input.dtype);
  if (call->flag("transposed") && input.dtype != DType::Int64) expect_floating(call, "input");
  const Shape shape = convolution_of(call).output_shape();
  if (input.shape[1] > 0) expect_shape(call, "bias", {shape[1]});
  return {{input.dtype, shape}};
}

template <class T>
Estimates convolution_code(const Call& call) {
  if (call.output().count() == 0) return {{Tensor(call.output())}};
  const Convolution convolution = convolution_of(call);
  const Tensor weight = operand_of<T>(call, "weight");
  Sum sum = convolution.sum(operand_of<T>(call, "input"), weight);
  if (call->has("bias")) sum.add(Sum(convolution.along_channels(operand_of<T>(call, "bias"))));
  Estimate estimate = sum.estimate(call);
  if (convolution.has_idle_taps() && !all_finite(weight)) leave_nans_open(estimate);
  return {estimate};
}

}  // namespace

Convolution::Convolution(const Call& call, const Shape& input, const Shape& weight, bool transposed)
    : transposed_(transposed), groups_(call->integer("groups")) {
  const size_t dims = input.size() - 2;
  const IntList stride = per_dim(call, "stride", dims, 1);
  const IntList padding = per_dim(call, "padding", dims, 0);
  const IntList dilation = per_dim(call, "dilation", dims, 1);
  output_shape_ = {input[0], convolved_channels(input[1], weight, groups_, transposed)};
  for (size_t dim = 0; dim < dims; ++dim) {
    Window window{input[dim + 2], weight[dim + 2], stride[dim], padding[dim], dilation[dim]};
    require(window.kernel > 0, "the kernel must not be empty");
    require(window.input > 0 || input[0] * input[1] == 0,
            "only the input's batch or channels may be empty");
    if (transposed) {
      spread_window(window, per_dim(call, "output_padding", dims, 0)[dim]);
    } else {
      window.slide();
    }
    taps_ *= window.kernel;
    windows_.push_back(window);
    output_shape_.push_back(window.output);
  }
}

Tensor Convolution::along_channels(const Tensor& vector) const {
  Shape shape(windows_.size() + 1, 1);
  shape[0] = vector.count();
  return vector.reshaped(shape);
}

bool Convolution::has_idle_taps() const {
  return transposed_ || std::ranges::any_of(windows_, &Window::padding);
}

int64_t Convolution::source(const Window& window, int64_t position, int64_t tap) const {
  int64_t index = window.start(position) + tap * window.dilation;
  if (transposed_) {
    const int64_t spread = position + window.padding - tap * window.dilation;
    index = spread % window.stride == 0 ? spread / window.stride : -1;
  }
  return index >= 0 && index < window.input ? index : -1;
}

std::vector<int32_t> Convolution::sources(int64_t first, int64_t count) const {
  std::vector<int32_t> offsets(taps_ * count);
  std::vector<int64_t> positions(count);
  int64_t later_taps = 1;
  int64_t later_outputs = 1;
  int64_t later_inputs = 1;
  for (size_t dim = windows_.size(); dim-- > 0;) {
    const Window& window = windows_[dim];
    for (int64_t i = 0; i < count; ++i) positions[i] = (first + i) / later_outputs % window.output;
    for (int64_t tap = 0; tap < taps_; ++tap) {
      const int64_t tap_in_dim = tap / later_taps % window.kernel;
      for (int64_t i = 0; i < count; ++i) {
        int32_t& offset = offsets[tap * count + i];
        const int64_t index = source(window, positions[i], tap_in_dim);
        offset = offset < 0 || index < 0 ? -1 : static_cast<int32_t>(offset + index * later_inputs);
      }
    }
    later_taps *= window.kernel;
    later_outputs *= window.output;
    later_inputs *= window.input;
  }
  return offsets;
}

/// `input` is [batch * groups, channels, positions], and so is `output`; `filters` is [groups,
/// output channels, input channels * taps].
template <class T>
void Convolution::convolve(const Tensor& input, const Tensor& filters, Tensor& output) const {
  const int64_t depth = filters.shape()[2];
  const int64_t positions = output.shape()[2];
  const int64_t block = std::clamp<int64_t>(kUnfoldedElements / depth, 1, kUnfoldedColumns);
  for (int64_t first = 0; first < positions; first += block) {
    const int64_t count = std::min(block, positions - first);
    const std::vector<int32_t> offsets = sources(first, count);
    Matrix<T> unfolded(depth, count);
    for (int64_t image = 0; image < input.shape()[0]; ++image) {
      const auto channels = matrix_at<T>(input, image);
      T* to = unfolded.data();
      for (int64_t channel = 0; channel < channels.rows(); ++channel) {
        const T* from = channels.row(channel).data();
        for (const int32_t offset : offsets) *to++ = offset < 0 ? T{} : from[offset];
      }
      multiply_matrices<T>(matrix_at<T>(filters, image % groups_), unfolded,
                           writable_matrix_at<T>(output, image).middleCols(first, count));
    }
  }
}

Sum Convolution::sum(const Tensor& input, const Tensor& weight) const {
  const int64_t images = output_shape_[0] * groups_;
  const int64_t inputs = input.shape()[1] / groups_;
  const int64_t outputs = output_shape_[1] / groups_;
  const auto positions = [](const Shape& shape) {
    return element_count(std::span(shape).subspan(2));
  };
  const auto add_up = [&](const Tensor& data, const Tensor& filters) {
    Tensor output(data.dtype(), {images, outputs, positions(output_shape_)});
    if (output.count() == 0) return output.reshaped(output_shape_);
    visit_widened(data.dtype(), [&]<class T>(T) {
      convolve<T>(data.reshaped({images, inputs, positions(input.shape())}),
                  filters.reshaped({groups_, outputs, inputs * taps_}), output);
    });
    return output.reshaped(output_shape_);
  };
  if (!transposed_) return {add_up, input, weight, inputs * taps_};

  // Between the strides most taps of a transposed kernel meet nothing, and add no error.
  int64_t terms = inputs;
  for (const Window& window : windows_) {
    const int64_t period = window.stride / std::gcd(window.stride, window.dilation);
    terms *= (window.kernel + period - 1) / period;
  }
  return {add_up, input, permuted(weight.reshaped({groups_, inputs, outputs, taps_}), {0, 2, 1, 3}),
          terms};
}

Ops convolution_ops() {
  return {define(
      "aten.convolution.default(Tensor input, Tensor weight, Tensor? bias, int[] stride, "
      "int[] padding, int[] dilation, bool transposed, int[] output_padding, int groups)",
      convolution_shape, []<class T>(T, const Call& call) { return convolution_code<T>(call); })};
}

}  // namespace opgauge::reference
