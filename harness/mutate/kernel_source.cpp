#include "harness/mutate/kernel_source.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/core.h>

namespace opgauge::mutate {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// By the bits, since a driver may leave out a round trip through packHalf2x16.
constexpr std::string_view kFaultHelpers = R"(
float to_half(float x) {
  uint rest = floatBitsToUint(x) & 0x7FFFFFFFu;
  if (rest >= 0x7F800000u) return x;
  uint rounded = (rest + 0xFFFu + ((rest >> 13) & 1u)) & ~0x1FFFu;
  if (rest < 0x38800000u) rounded = floatBitsToUint(roundEven(abs(x) * 16777216.0) / 16777216.0);
  if (rounded > 0x477FE000u) rounded = 0x7F800000u;
  return uintBitsToFloat(rounded | (floatBitsToUint(x) & 0x80000000u));
}
vec4 to_half(vec4 x) { return vec4(to_half(x.x), to_half(x.y), to_half(x.z), to_half(x.w)); }
float without_bits(float x, uint count) {
  return uintBitsToFloat(floatBitsToUint(x) >> count << count);
}
)";

bool is_in_name(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

bool calls(std::string_view code, const std::string& function) {
  const std::string call = function + '(';
  for (size_t at = code.find(call); at != kNowhere; at = code.find(call, at + 1)) {
    if (at == 0 || !is_in_name(code[at - 1])) return true;
  }
  return false;
}

/// The name of the function whose definition starts on this line, or nothing.
std::string_view function_defined_by(std::string_view line) {
  const size_t name = line.find(' ') + 1;
  const size_t parameters = line.find('(');
  if (line.empty() || !is_in_name(line[0]) || line.find(") {") == kNowhere || parameters < name) {
    return {};
  }
  return line.substr(name, parameters - name);
}

std::string with_original(std::string_view replacement, std::string_view original) {
  std::string text(replacement);
  for (size_t at = 0; (at = text.find("$0", at)) != kNowhere; at += original.size()) {
    text.replace(at, 2, original);
  }
  return text;
}

}  // namespace

KernelSource::KernelSource(std::string_view kernel) { include(fmt::format("{}.comp", kernel)); }

void KernelSource::include(std::string_view file) {
  const auto found = std::ranges::find(shader_files(), file, &ShaderFile::name);
  if (found == shader_files().end()) return;
  constexpr std::string_view kInclude = "#include \"";
  for (std::string_view rest = found->text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with(kInclude)) {
      include(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()));
    } else {
      append_line(line, found->name);
    }
  }
}

void KernelSource::append_line(std::string_view line, std::string_view file) {
  constexpr std::string_view kFormulaLine = "  FORMULA(";
  const size_t start = text_.size();
  text_.append(line).push_back('\n');
  if (const std::string_view function = function_defined_by(line); !function.empty()) {
    if (sites_.empty()) first_function_line_ = start;
    if (!line.ends_with('}')) open_function_ = sites_.size();
    sites_.push_back(
        {std::string(function), false, file, start + line.find('{') + 1, text_.size() - 2});
  } else if (line.starts_with(kFormulaLine)) {
    const size_t comma = line.find(',');
    sites_.push_back({std::string(line.substr(kFormulaLine.size(), comma - kFormulaLine.size())),
                      true, file, start + comma + 2, start + line.rfind(')')});
  } else if (open_function_ && line == "}") {
    sites_[*open_function_].end = start;
    open_function_.reset();
  }
}

std::string_view KernelSource::text_of(const Site& site) const {
  return std::string_view(text_).substr(site.begin, site.end - site.begin);
}

std::vector<std::string> KernelSource::formulas() const {
  std::vector<std::string> names;
  for (const Site& site : sites_) {
    if (site.is_formula) names.push_back(site.name);
  }
  return names;
}

std::vector<std::string> KernelSource::formulas_calling(const Site& function) const {
  // A function is defined before its callers, so one pass finds them all.
  std::vector<std::string> reaching = {function.name};
  std::vector<std::string> formulas;
  for (const Site& site : sites_) {
    const auto is_called = [&](const std::string& name) { return calls(text_of(site), name); };
    if (site.begin <= function.begin || std::ranges::none_of(reaching, is_called)) continue;
    (site.is_formula ? formulas : reaching).push_back(site.name);
  }
  return formulas;
}

std::optional<Site> KernelSource::locate(std::string_view formula, const Edit& edit) const {
  const bool in_formula = edit.function == kInFormula;
  std::vector<Site> candidates;
  if (edit.function == kAnywhere) candidates.push_back({.end = text_.size()});
  std::ranges::copy_if(sites_, std::back_inserter(candidates), [&](const Site& site) {
    return site.is_formula == in_formula && site.name == (in_formula ? formula : edit.function);
  });
  for (const Site& site : candidates) {
    if (edit.from.empty()) return site;
    if (const size_t at = text_of(site).find(edit.from); at != kNowhere) {
      return Site{.begin = site.begin + at, .end = site.begin + at + edit.from.size()};
    }
  }
  return std::nullopt;
}

std::optional<std::string> KernelSource::edited(std::string_view formula,
                                                std::span<const Edit> edits) const {
  const std::vector<std::string> names = formulas();
  const auto position = std::ranges::find(names, formula) - names.begin();
  if (!formula.empty() && position == std::ssize(names)) return std::nullopt;
  const std::string planted = formula.empty() ? "true" : fmt::format("kFormula == {}u", position);

  std::vector<std::pair<Site, std::string>> splices = {
      {{.begin = first_function_line_, .end = first_function_line_},
       fmt::format("#define PLANTED ({}){}", planted, kFaultHelpers)}};
  for (const Edit& edit : edits) {
    const std::optional<Site> place = locate(formula, edit);
    if (!place) return std::nullopt;
    splices.emplace_back(*place, with_original(edit.to, text_of(*place)));
  }
  // From the back, so that the other places stay where they are.
  std::ranges::sort(splices, std::greater(), [](const auto& splice) { return splice.first.begin; });
  std::string text = text_;
  for (const auto& [place, code] : splices)
    text.replace(place.begin, place.end - place.begin, code);
  return text;
}

std::vector<std::string> kernel_names() {
  constexpr std::string_view kExtension = ".comp";
  std::vector<std::string> names;
  for (const auto& [name, text] : shader_files()) {
    if (name.ends_with(kExtension)) names.emplace_back(name, 0, name.size() - kExtension.size());
  }
  return names;
}

}  // namespace opgauge::mutate
