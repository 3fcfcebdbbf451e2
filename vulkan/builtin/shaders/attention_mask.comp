#version 450
// Adds the mask to attention scores, and hides the keys that lie in a query's future.
#include "kernel.glsl"

const int kScores = 1, kMask = 2;

struct Parameters {
  Divisor keys, queries;
  int lookahead;  // Query i sees the keys up to i + lookahead.
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint rest = index;
  int key = int(split_off(rest, op.keys));
  int query = int(split_off(rest, op.queries));
  float hidden = negated(kInfinity);
  if (key - query > op.lookahead) return number_of(hidden);

  float mask = is_present(kMask) ? load_real(kMask, walk(index).x) : 0.0;
  if (is_present(kMask) && dtype_of(kMask) == kBool) mask = mask != 0.0 ? 0.0 : hidden;
  return number_of(load_real(kScores, index) + mask);
}
