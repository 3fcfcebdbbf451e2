// Slips of one token or one statement, found by pattern in each kernel's own file.
#include <algorithm>
#include <array>
#include <regex>

#include <fmt/core.h>

#include "harness/mutate/faults.h"

namespace opgauge::mutate {
namespace {

struct TokenRule {
  std::string_view name;
  std::string_view kind;

  /// How many of the matches in all kernels become mutants.
  size_t count;
  const char* pattern;
  const char* replacement;
};

// clang-format off
constexpr auto kTokenRules = std::to_array<TokenRule>({
    {"less-or-equal", kBoundary, 8, R"( < )", " <= "},
    {"strictly", kBoundary, 8, R"( ([<>])= )", " $1 "},
    {"greater-or-equal", kBoundary, 2, R"( > )", " >= "},
    {"at-most", kBoundary, 5, R"(\bless\(([\w.]+), ([\w.]+)\))", "($& || $1 == $2)"},
    {"less", kBoundary, 4, R"(\bat_most\()", "less("},
    {"unequal", kFormula, 10, R"( == )", " != "},
    {"or", kFormula, 8, R"( && )", " || "},
    {"and", kFormula, 4, R"( \|\| )", " && "},
    {"minus", kFormula, 20, R"( \+ )", " - "},
    {"plus", kFormula, 16, R"( - )", " + "},
    {"sum", kFormula, 16, R"( \* )", " + "},
    {"larger", kFormula, 4, R"(\bsmaller\()", "larger("},
    {"max", kIndex, 4, R"(\bmin\()", "max("},
    {"off-by-one", kIndex, 10, R"( [-+] 1\b(?!\.))", ""},
    {"other-axis", kIndex, 14, R"(\.y\b)", ".x"},
    {"constant", kPrecision, 16, R"(\b(?!0\.0\b)\d+\.\d+(e-?\d+)?)", "($& * 1.001)"},
    {"dropped-term", kFormula, 12, R"( [-+] [a-z][\w.]*(?=[;,)]| [-+]))", ""},
    {"dropped-statement", kFormula, 14, R"(^ +(if \(.*\) [^{]*|[\w.]+ [-+*]= .*);$)", ""},
});
// clang-format on

/// A slip in a polynomial's last terms stays far inside any precision that Vulkan promises, so
/// approximations are replaced whole, by specific faults.
bool is_polynomial(std::string_view line) {
  static const std::regex horner(R"(\b([uz]) \* \(.*\b\1 \* )");
  return std::regex_search(line.begin(), line.end(), horner);
}

bool is_left_alone(std::string_view line, const Site& site) {
  const std::string_view code = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  return code.starts_with("//") || (!site.is_formula && code.starts_with("FORMULA")) ||
         is_polynomial(line);
}

class SlipFinder {
 public:
  explicit SlipFinder(const TokenRule& rule) : rule_(rule), pattern_(rule.pattern) {}

  void search(const std::string& kernel, const KernelSource& source, const Site& site) {
    size_t number = 0;
    for (size_t begin = site.begin; begin < site.end;) {
      const size_t end = std::min(source.text().find('\n', begin), site.end);
      const std::string line = source.text().substr(begin, end - begin);
      for (std::sregex_iterator match(line.begin(), line.end(), pattern_), last;
           match != last && !is_left_alone(line, site); ++match) {
        const std::string changed = match->format(fmt::format("$`{}$'", rule_.replacement));
        // The prefix of a later match begins only where the one before it ended.
        const std::string slipped = std::string(line.begin(), match->prefix().first) + changed;
        Mutant& mutant = found.emplace_back(unplanted(kernel, source, site, ++number));
        mutant.source = std::string(source.text()).replace(begin, line.size(), slipped);
        mutant.change = fmt::format("{} -> {}", trimmed(line), trimmed(slipped));
      }
      begin = end + 1;
    }
  }

  std::vector<Mutant> found;

 private:
  static std::string trimmed(std::string line) {
    return line.erase(0, line.find_first_not_of(' '));
  }

  Mutant unplanted(const std::string& kernel, const KernelSource& source, const Site& site,
                   size_t number) const {
    return {.name = fmt::format("{}{}{}{}{}-{}", kernel, site.is_formula ? '.' : '/', site.name,
                                site.is_formula ? '/' : ':', rule_.name, number),
            .kind = rule_.kind,
            .target = {kernel,
                       site.is_formula ? std::vector{site.name} : source.formulas_calling(site)}};
  }

  const TokenRule& rule_;
  std::regex pattern_;
};

}  // namespace

std::vector<Mutant> token_mutants() {
  const std::vector<std::string> kernels = kernel_names();
  const std::vector<KernelSource> sources(kernels.begin(), kernels.end());
  std::vector<Mutant> mutants;
  for (const TokenRule& rule : kTokenRules) {
    SlipFinder finder(rule);
    for (size_t i = 0; i < kernels.size(); ++i) {
      for (const Site& site : sources[i].sites()) {
        if (site.file.ends_with(".comp")) finder.search(kernels[i], sources[i], site);
      }
    }
    thin_out(finder.found, rule.count);
    std::ranges::move(finder.found, std::back_inserter(mutants));
  }
  return mutants;
}

}  // namespace opgauge::mutate
