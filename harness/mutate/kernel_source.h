// The GLSL of the built-in kernels, as the build embedded it, and the places in it that a fault can
// be planted at. It leans on the shaders' format: a function starts and ends in the first column.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge::mutate {

struct ShaderFile {
  std::string_view name;
  std::string_view text;
};

std::span<const ShaderFile> shader_files();

/// The body of a function, or the value of a FORMULA line, which then lies inside such a body.
struct Site {
  std::string name;
  bool is_formula = false;
  std::string_view file;
  size_t begin = 0;
  size_t end = 0;
};

/// In the place of a function's name: the mutant's own formula, and the whole source.
inline constexpr std::string_view kInFormula = "(formula)";
inline constexpr std::string_view kAnywhere = "(anywhere)";

/// Replaces the first `from` in a function, or else all of its body. `$0` in `to` is what was
/// there.
struct Edit {
  std::string_view function;
  std::string_view from;
  std::string_view to;
};

/// One kernel with all that it includes.
class KernelSource {
 public:
  /// Of `NAME.comp`. Its text is empty if there is no such file.
  explicit KernelSource(std::string_view kernel);

  const std::string& text() const { return text_; }
  const std::vector<Site>& sites() const { return sites_; }
  std::string_view text_of(const Site& site) const;
  std::vector<std::string> formulas() const;

  /// The formulas whose value calls this function, directly or not.
  std::vector<std::string> formulas_calling(const Site& function) const;

  /// The text with the edits made; nothing if one of them finds no place. They may use PLANTED,
  /// which is true in the pipelines of `formula`, and the functions `to_half` and `without_bits`.
  std::optional<std::string> edited(std::string_view formula, std::span<const Edit> edits) const;

 private:
  void include(std::string_view file);
  void append_line(std::string_view line, std::string_view file);
  std::optional<Site> locate(std::string_view formula, const Edit& edit) const;

  std::string text_;
  std::vector<Site> sites_;
  std::optional<size_t> open_function_;
  size_t first_function_line_ = 0;
};

std::vector<std::string> kernel_names();

}  // namespace opgauge::mutate
