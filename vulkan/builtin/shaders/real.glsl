// Float32 by its bits. Vulkan leaves NaN in min and max, ties in round and subnormals to the
// driver, so whatever must be exact is done in integers here.

const uint kSignBit = 0x80000000u;
const uint kInfinityBits = 0x7F800000u;
#define kInfinity uintBitsToFloat(kInfinityBits)
#define kNaN uintBitsToFloat(0x7FC00000u)

uint magnitude_bits(float x) { return floatBitsToUint(x) & ~kSignBit; }
uint sign_bit(float x) { return floatBitsToUint(x) & kSignBit; }
bool is_nan(float x) { return magnitude_bits(x) > kInfinityBits; }
bool is_finite(float x) { return magnitude_bits(x) < kInfinityBits; }
bool is_zero(float x) { return magnitude_bits(x) == 0; }
float magnitude(float x) { return uintBitsToFloat(magnitude_bits(x)); }
float negated(float x) { return uintBitsToFloat(floatBitsToUint(x) ^ kSignBit); }
float with_sign_of(float x, float y) { return uintBitsToFloat(magnitude_bits(x) | sign_bit(y)); }

// An integer that sorts as the float does, with both zeros at 0.
int order_of(float x) {
  return sign_bit(x) == 0 ? int(magnitude_bits(x)) : -int(magnitude_bits(x));
}

bool less(float x, float y) { return !is_nan(x) && !is_nan(y) && order_of(x) < order_of(y); }
bool same(float x, float y) { return !is_nan(x) && order_of(x) == order_of(y); }
bool at_most(float x, float y) { return less(x, y) || same(x, y); }

// NaN wins, as in PyTorch.
float larger(float x, float y) { return is_nan(y) || less(x, y) ? y : x; }
float smaller(float x, float y) { return is_nan(y) || less(y, x) ? y : x; }
float clamped(float x, float low, float high) { return smaller(larger(x, low), high); }

// `value`, below 2^31, over 2^count for a count from 1 to 31, to nearest with ties to even.
uint shift_to_even(uint value, uint count) {
  return (value + (1u << (count - 1)) - 1 + ((value >> count) & 1)) >> count;
}

// The float nearest to mantissa * 2^exponent, for a mantissa below 2^31.
float compose(uint mantissa, int exponent) {
  int top = max(findMSB(mantissa), 0);
  int biased = min(exponent + top + 127, 255);
  int dropped = 7 + max(1 - biased, 0);
  uint kept = shift_to_even(mantissa << (30 - top), min(dropped, 31));
  uint bits = min((uint(max(biased - 1, 0)) << 23) + kept, kInfinityBits);
  return uintBitsToFloat(mantissa == 0 || dropped > 31 ? 0 : bits);
}

// A mantissa in [2^23, 2^24) and an exponent such that |x| = mantissa * 2^exponent, for a finite x
// other than zero.
uint decompose(float x, out int exponent) {
  uint biased = magnitude_bits(x) >> 23;
  uint mantissa = magnitude_bits(x) - ((max(biased, 1u) - 1) << 23);
  int shift = 23 - max(findMSB(mantissa), 0);
  exponent = int(max(biased, 1u)) - 150 - shift;
  return mantissa << shift;
}

float real_of_half(uint bits) {
  uint rest = bits & 0x7FFFu;
  uint widened = (rest << 13) + (rest >= 0x7C00u ? 0x70000000u : 0x38000000u);
  uint subnormal = floatBitsToUint(float(int(rest)) * (1.0 / 16777216.0));
  return uintBitsToFloat((rest < 0x400u ? subnormal : widened) | ((bits & 0x8000u) << 16));
}

uint half_of_real(float x) {
  uint rest = magnitude_bits(x);
  uint normal = min(shift_to_even(rest - 0x38000000u, 13), 0x7C00u);
  uint subnormal =
      shift_to_even((rest & 0x7FFFFFu) | 0x800000u, clamp(126 - (rest >> 23), 1u, 31u));
  uint bits = is_nan(x) ? 0x7E00u : rest < 0x38800000u ? subnormal : normal;
  return bits | (sign_bit(x) >> 16);
}

// From 2^23 on every float is whole, and some drivers round through a 32-bit integer.
bool may_have_fraction(float x) { return magnitude_bits(x) < 0x4B000000u; }

float round_to_zero(float x) { return may_have_fraction(x) ? with_sign_of(float(int(x)), x) : x; }

float round_down(float x) {
  float whole = round_to_zero(x);
  return less(x, whole) ? whole - 1.0 : whole;
}

float round_up(float x) { return negated(round_down(negated(x))); }
float round_to_even(float x) { return may_have_fraction(x) ? with_sign_of(roundEven(x), x) : x; }
