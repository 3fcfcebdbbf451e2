#include "vulkan/builtin/ops/elements.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>

#include "vulkan/builtin/kernels.h"
#include "vulkan/delegate.h"

namespace opgauge::builtin {
namespace {

/// Smaller binary ops share the pipeline that broadcasts.
constexpr int64_t kWorthAnotherPipeline = 4096;

Tensor scalar_as(DType dtype, const ArgumentValue& scalar) {
  if (const auto* real = std::get_if<double>(&scalar)) {
    return Tensor::of<double>({}, {*real}).to(dtype);
  }
  const auto* truth = std::get_if<bool>(&scalar);
  return Tensor::of<int64_t>({}, {truth ? int64_t{*truth} : std::get<int64_t>(scalar)}).to(dtype);
}

bool holds_every_value(DType wide, DType narrow) {
  if (wide == narrow || wide == DType::Float32 || narrow == DType::Bool) return true;
  return !is_floating(narrow) && size_of(wide) > size_of(narrow);
}

std::string_view pointwise_kernel(const Formula& formula) {
  for (const Kernel& kernel : embedded_kernels()) {
    const bool for_integers = kernel.name == "pointwise_integer";
    if (kernel.name.starts_with("pointwise_") &&
        for_integers == (formula.domain == Domain::Whole) &&
        std::ranges::count(kernel.formulas, formula.name) > 0) {
      return kernel.name;
    }
  }
  throw Unsupported(fmt::format("no pointwise kernel has {} for {}", formula.name,
                                formula.domain == Domain::Whole ? "integers" : "floats"));
}

}  // namespace

Number real_number(double value) { return {std::bit_cast<uint32_t>(static_cast<float>(value))}; }

Number number_in(Domain domain, const ArgumentValue& scalar) {
  return element_bits(domain == Domain::Real ? DType::Float32 : DType::Int64, scalar);
}

Number rounded_scalar(DType dtype, const ArgumentValue& scalar) {
  const Tensor element = scalar_as(dtype, scalar);
  if (is_floating(dtype)) return real_number(element.number_at(0));
  return {element.to(DType::Int64).elements<uint64_t>()[0]};
}

Number element_bits(DType dtype, const ArgumentValue& scalar) {
  const Tensor element = scalar_as(dtype, scalar);
  Number number;
  std::memcpy(&number.bits, element.bytes().data(), element.bytes().size());
  return number;
}

Domain move_domain(const Plan& plan, std::initializer_list<Operand> inputs, ValueId output) {
  Domain domain = Domain::Bits;
  for (const Operand& input : inputs) {
    if (!input || plan.dtype(*input) == plan.dtype(output)) continue;
    if (is_floating(plan.dtype(*input))) return Domain::Real;
    domain = domain_of(plan.dtype(output));
  }
  return domain;
}

ValueId convert(Plan& plan, ValueId source, ValueId output) {
  const DType target = plan.dtype(output);
  const bool truncates =
      is_floating(plan.dtype(source)) && !is_floating(target) && target != DType::Bool;
  return plan.add({.kernel = "view",
                   .formula = truncates ? "truncate" : "keep",
                   .domain = move_domain(plan, {source}, output),
                   .output = output,
                   .inputs = {source}});
}

ValueId cast(Plan& plan, ValueId source, DType dtype) {
  return convert(plan, source, plan.scratch(dtype, plan.shape(source), plan[source].layout));
}

ValueId narrowed(Plan& plan, ValueId source, DType dtype) {
  return holds_every_value(dtype, plan.dtype(source)) ? source : cast(plan, source, dtype);
}

ValueId copy(Plan& plan, const View& source, ValueId output) {
  return plan.add({.kernel = "copy",
                   .domain = move_domain(plan, {source.value}, output),
                   .output = output,
                   .inputs = {source.value},
                   .walk = Walk(source.shape, {source})});
}

ValueId evaluate(Plan& plan, const Formula& formula, ValueId output) {
  Step step{.kernel = pointwise_kernel(formula),
            .formula = formula.name,
            .domain = formula.domain,
            .output = output,
            .inputs = {formula.x, formula.y},
            .aligned = !formula.y || plan.count(output) >= kWorthAnotherPipeline};
  for (const Number scalar : formula.scalars) step.parameters.append({scalar});

  std::vector<View> operands;
  for (const Operand& input : step.inputs) {
    if (!input) continue;
    operands.push_back(plan.view(*input));
    step.aligned =
        step.aligned && operands.back().shape == plan[output].type.shape &&
        (plan[*input].layout == plan[output].layout || plan[*input].layout == Layout::Buffer);
  }
  if (!step.aligned) step.walk = Walk(plan.shape(output), operands);
  return plan.add(std::move(step));
}

ValueId evaluate(Plan& plan, const Formula& formula) {
  return evaluate(plan, formula, plan.scratch(DType::Float32, plan.shape(formula.x)));
}

}  // namespace opgauge::builtin
