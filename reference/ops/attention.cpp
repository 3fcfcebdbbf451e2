#include "reference/ops/attention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "reference/ops/gemm.h"
#include "reference/ops/softmax.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// Scores are made for a block of queries at a time, so that memory stays small.
constexpr int64_t kScoresInBlock = int64_t{1} << 17;

/// The attention of one head's queries to its keys.
template <class T>
class AttentionHead {
 public:
  AttentionHead(const Attention& attention, int64_t head, const Precision& precision)
      : attention_(attention),
        head_(head),
        precision_(precision),
        keys_(matrix_at<T>(attention.key, head).transpose()),
        key_sizes_(keys_.cwiseAbs()),
        values_(matrix_at<T>(attention.value, head)),
        value_sizes_(values_.cwiseAbs()) {}

  void run(int64_t first, int64_t count, Estimate& result) {
    const Matrix<T> queries = matrix_at<T>(attention_.query, head_).middleRows(first, count);
    weights_ = times(queries, keys_);
    errors_ = times(queries.cwiseAbs(), key_sizes_);
    std::vector<T> doubts(count);
    for (int64_t row = 0; row < count; ++row) {
      score(row, first + row);
      doubts[row] = weigh(row);
    }
    const Matrix<T> outputs = times(weights_, values_);
    const Matrix<T> errors = times(errors_, value_sizes_);
    writable_matrix_at<T>(result.value, head_).middleRows(first, count) = outputs;
    auto bounds = writable_matrix_at<float>(result.bound, head_);
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t i = 0; i < outputs.cols(); ++i) {
        bounds(first + row, i) = bound(outputs(row, i), errors(row, i), doubts[row]);
      }
    }
  }

 private:
  static constexpr T kHidden = -std::numeric_limits<T>::infinity();

  /// In place of a row's doubt.
  static constexpr T kSeesNoKey = -1;
  static constexpr T kSeesOnlyNans = -2;

  static Matrix<T> times(const Matrix<T>& left, const Matrix<T>& right) {
    Matrix<T> product(left.rows(), right.cols());
    multiply_matrices<T>(left, right, product);
    return product;
  }

  /// Turns a row of products and their magnitudes into scores and their absolute errors.
  void score(int64_t row, int64_t query) {
    const auto scale = static_cast<T>(attention_.scale);
    // The scale may be computed on the device, and applied to the queries and keys half each.
    const T relative = std::abs(scale) * (precision_.sum(keys_.rows()) + precision_.ulps(4));
    const T* mask =
        attention_.mask ? matrix_at<T>(attention_.mask, head_).row(query).data() : nullptr;
    const int64_t last =
        attention_.causal_offset ? query + *attention_.causal_offset : keys_.cols();
    for (int64_t key = 0; key < keys_.cols(); ++key) {
      const T shift = key > last ? kHidden : mask != nullptr ? mask[key] : 0;
      weights_(row, key) = weights_(row, key) * scale + shift;
      errors_(row, key) = errors_(row, key) * relative + precision_.ulps(1) * std::abs(shift);
    }
  }

  /// Turns a row of scores and their errors into weights and theirs, and gives the errors' sum.
  T weigh(int64_t row) {
    const Row<T> scores(weights_.row(row).data(), weights_.cols());
    if (!(scores > kHidden).any()) {
      const bool hidden = (scores == kHidden).all();
      weights_.row(row).setConstant(hidden ? 0 : std::numeric_limits<T>::quiet_NaN());
      errors_.row(row).setZero();
      return hidden ? kSeesNoKey : kSeesOnlyNans;
    }
    exps_.compute(scores, precision_);
    const T shared = exps_.summing_error + (precision_.division() + precision_.ulps(1)) / 2;
    for (int64_t key = 0; key < scores.size(); ++key) {
      const T value = exps_.values[key];
      const T slack = errors_(row, key) + exps_.errors[key] + shared;
      // The value may grow by a factor of exp(slack).
      const T error = slack < 1 ? value * slack * (1 + slack) : std::exp(exps_.gaps[key] + slack);
      errors_(row, key) =
          scores[key] == kHidden ? 0 : error / exps_.total + precision_.smallest_normal;
      weights_(row, key) = value / exps_.total;
    }
    return errors_.row(row).sum();
  }

  /// `error` is that of the weighted sum, and `doubt` that of the weights' total, which is 1.
  float bound(T output, T error, T doubt) const {
    if (doubt == kSeesNoKey) return attention_.unseeing_bound;
    // PyTorch gives NaN or zero, as its kernel's maximum does or does not keep a NaN.
    if (doubt == kSeesOnlyNans) return kAnyValue;
    if (doubt >= 1 && std::isfinite(output)) return kAnyValue;
    const T flushed = precision_.smallest_normal * static_cast<T>(keys_.cols());
    return bound_or_open(output, (error + doubt * std::abs(output)) / (1 - doubt) + flushed);
  }

  const Attention& attention_;
  int64_t head_;
  const Precision& precision_;

  /// Transposed.
  Matrix<T> keys_;
  Matrix<T> key_sizes_;
  Matrix<T> values_;
  Matrix<T> value_sizes_;
  Matrix<T> weights_;
  Matrix<T> errors_;
  Exponentials<T> exps_;
};

}  // namespace

template <class T>
Estimate attend(const Attention& attention, const Precision& precision) {
  Shape shape = attention.query.shape();
  shape.back() = attention.value.shape().back();
  Estimate result{Tensor(kDTypeOf<T>, shape), Tensor(DType::Float32, shape)};
  if (result.value.count() == 0) return result;

  const int64_t queries = shape.end()[-2];
  const int64_t keys = attention.key.shape().end()[-2];
  const int64_t block = kScoresInBlock / (keys + 1) + 1;
  const int64_t heads = element_count(std::span(shape).first(shape.size() - 2));
  for (int64_t position = 0; position < heads; ++position) {
    AttentionHead<T> head(attention, position, precision);
    for (int64_t first = 0; first < queries; first += block) {
      head.run(first, std::min(block, queries - first), result);
    }
  }
  const bool hides_keys = attention.mask || attention.causal_offset;
  if (hides_keys && !(all_finite(attention.key) && all_finite(attention.value))) {
    leave_nans_open(result);
  }
  return result;
}

template Estimate attend<float>(const Attention&, const Precision&);
template Estimate attend<double>(const Attention&, const Precision&);

}  // namespace opgauge::reference
