#include "cases/dtype.h"

#include <string>
#include <vector>

#include "cases/error.h"

namespace opgauge {
namespace {

struct DTypeSpelling {
  std::string_view name;
  std::string_view pytorch_alias;
};

// In the order of the enumeration.
constexpr std::array<DTypeSpelling, 8> kDTypeSpellings = {{{"float32", "float"},
                                                           {"float16", "half"},
                                                           {"int32", "int"},
                                                           {"int64", "long"},
                                                           {"int8", "int8"},
                                                           {"uint8", "uint8"},
                                                           {"bool", "bool"},
                                                           {"float64", "double"}}};

}  // namespace

std::string_view name_of(DType dtype) { return kDTypeSpellings[static_cast<size_t>(dtype)].name; }

DType parse_dtype(std::string_view name) {
  constexpr std::string_view kPrefix = "torch.";
  const std::string_view bare = name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
  for (const DType dtype : kCaseDTypes) {
    const DTypeSpelling& spelling = kDTypeSpellings[static_cast<size_t>(dtype)];
    if (bare == spelling.name || bare == spelling.pytorch_alias) return dtype;
  }
  std::vector<std::string> valid;
  valid.reserve(kCaseDTypes.size());
  for (const DType dtype : kCaseDTypes) valid.emplace_back(name_of(dtype));
  throw InputError(unknown_name("dtype", name, valid));
}

}  // namespace opgauge
