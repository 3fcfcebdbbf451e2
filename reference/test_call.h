// For tests: one call of an op, written as in a case file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "cases/case_reader.h"
#include "reference/bind.h"
#include "reference/evaluate.h"

namespace opgauge::reference {

class TestCall {
 public:
  /// `op` is ATen's, unless it is written `namespace::name`. `arguments` is the inside of the
  /// `args` object.
  TestCall(std::string_view op, std::string_view arguments, std::string_view dtype = "float32",
           uint64_t seed = 0)
      : case_(parse_cases(fmt::format(R"({{"format": 1, "op": "{}{}", "dtype": "{}",
                                           "cases": [{{"name": "test", "args": {{{}}}}}]}})",
                                      op.find("::") == std::string_view::npos ? "aten." : "", op,
                                      dtype, arguments),
                          "test.json")
                  .at(0)),
        inputs_(case_.all_inputs(seed)) {
    bind(case_.graph, case_.dtype, [&](ValueId id) { return inputs_[static_cast<size_t>(id)]; });
  }

  const Graph& graph() const { return case_.graph; }
  const Tensor& input(size_t position) const { return inputs_[position]; }

  Estimate estimate(Scalar scalar = Scalar::Float,
                    const Precision& precision = kFloat32Arithmetic) const {
    return evaluate(graph(), graph().nodes[0], inputs_, scalar, precision).at(0);
  }

  /// The first output as it would be stored: `int32[2] 1 2`.
  std::string printed() const {
    const Tensor stored = estimate().value.to(graph()[graph().outputs[0]].type.dtype);
    std::string text = describe(stored.type());
    for (int64_t i = 0; i < stored.count(); ++i) {
      const double number = stored.number_at(i);
      text += stored.dtype() == DType::Int64 ? fmt::format(" {}", stored.elements<int64_t>()[i])
              : number != number             ? " nan"
                                             : fmt::format(" {}", number == 0 ? 0 : number);
    }
    return text;
  }

 private:
  Case case_;
  std::vector<Tensor> inputs_;
};

}  // namespace opgauge::reference
