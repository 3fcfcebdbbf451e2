#version 450
// Sine, cosine and tangent, with a small relative error for every float. Vulkan's own promise an
// absolute error of 2^-11, and only in [-pi, pi].
#include "pointwise_real.glsl"

// The binary digits of 2 / pi, after a word of zeros.
const uint kTwoOverPi[8] = uint[](0u, 0xA2F9836Eu, 0x4E441529u, 0xFC2757D1u, 0xF534DDC0u,
                                  0xDB629599u, 0x3C439041u, 0xFE5163ABu);

// 96 of those digits, from one of the first 160 on.
uvec3 digits_from(uint first) {
  uvec4 words = uvec4(0);
  [[unroll]] for (uint i = 0; i < 5; ++i) {
    uvec4 these = uvec4(kTwoOverPi[i], kTwoOverPi[i + 1], kTwoOverPi[i + 2], kTwoOverPi[i + 3]);
    if (first / 32 == i) words = these;
  }
  return (words.xyz << (first % 32)) | (words.yzw >> 1 >> (31 - first % 32));
}

// |x| less the nearest multiple of pi / 2, by Payne and Hanek's method: digits that would only add
// whole turns are skipped, and the rest are multiplied exactly.
float reduce_angle(float x, out uint quarter_turns) {
  int exponent;
  uint mantissa = decompose(x, exponent);
  uvec3 digits = digits_from(uint(clamp(exponent + 30, 0, 159)));
  uint carried, unused;
  umulExtended(mantissa, digits.z, carried, unused);
  Long turns = plus(times(Long(mantissa, 0), digits.yx), Long(carried, 0));

  bool small = less(magnitude(x), 0.78);
  quarter_turns = small ? 0 : (turns.y + 0x20000000u) >> 30;
  // The factor is pi / 2 over 2^64.
  return small ? magnitude(x) : real_of_long(shifted_left(turns, 2)) * 8.51530395e-20;
}

vec2 sine_and_cosine(float x) {
  uint quarter_turns;
  float r = reduce_angle(x, quarter_turns);
  float z = r * r;
  float sine = r - r * z * (1.0 / 6 - z * (1.0 / 120 - z * (1.0 / 5040 - z * (1.0 / 362880))));
  float tail = 1.0 / 720 - z * (1.0 / 40320 - z * (1.0 / 3628800));
  float cosine = 1.0 - z * (0.5 - z * (1.0 / 24 - z * tail));

  vec2 turned = (quarter_turns & 1) == 0 ? vec2(sine, cosine) : vec2(cosine, -sine);
  if ((quarter_turns & 2) != 0) turned = -turned;
  if (sign_bit(x) != 0) turned.x = negated(turned.x);
  return is_finite(x) ? turned : vec2(kNaN);
}

float formula(float x, float y, float a, float b, float c) {
  vec2 circle = sine_and_cosine(x);
  FORMULAS(float);
  FORMULA(sin, circle.x);
  FORMULA(cos, circle.y);
  FORMULA(tan, circle.x / circle.y);
  return chosen;
}
