#include "reference/ops/softmax.h"

#include "cases/error.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"

namespace opgauge::reference {
namespace {

Rows softmax_rows(const Call& call) { return {call.shape("self"), {call->integer("dim")}}; }

OutputTypes softmax_shape(const Call& call) {
  expect_floating(call, "self");
  softmax_rows(call);
  if (!call->flag("half_to_float")) return {call.type("self")};
  // PyTorch has this on GPUs only.
  require(call.type("self").dtype == DType::Float16, "half_to_float needs a float16 self");
  return {{DType::Float32, call.shape("self")}};
}

template <class T>
Estimates softmax_code(const Call& call, bool logarithm) {
  const Precision& precision = call.precision();
  const Rows rows = softmax_rows(call);
  const Tensor scores = rows.gather(call.data_as<T>("self"));
  Tensor values(scores.type());
  Tensor bounds(DType::Float32, scores.shape());
  Exponentials<T> exps;
  for (int64_t row = 0; row < rows.count() && rows.length() > 0; ++row) {
    exps.compute(row_at<T>(scores, row), precision);
    const T total_error = exps.summing_error + (exps.values * exps.errors).sum() / exps.total;
    auto value = writable_row_at<T>(values, row);
    auto bound = writable_row_at<float>(bounds, row);
    if (logarithm) {
      const T log_total = std::log(exps.total);
      const T shared = total_error + precision.log(static_cast<float>(log_total));
      value = exps.gaps - log_total;
      bound = (shared + T{precision.ulps(2)} * value.abs()).template cast<float>();
    } else {
      const T shared = total_error + precision.division() + precision.ulps(1);
      value = exps.values / exps.total;
      bound =
          (value * (exps.errors + shared) + T{precision.smallest_normal}).template cast<float>();
    }
  }
  return {{rows.scatter(values), rows.scatter(bounds)}};
}

}  // namespace

Ops softmax_ops() {
  return {
      define("aten._softmax.default(Tensor self, int dim, bool half_to_float)", softmax_shape,
             []<class T>(T, const Call& call) { return softmax_code<T>(call, false); }),
      define("aten._log_softmax.default(Tensor self, int dim, bool half_to_float)", softmax_shape,
             []<class T>(T, const Call& call) { return softmax_code<T>(call, true); }),
  };
}

}  // namespace opgauge::reference
