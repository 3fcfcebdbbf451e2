// Elements as numbers. A Number is a float32 or an int64, as the pipeline's domain says, so that
// one kernel serves floats and integers. In the domain of bits it is an element as stored.
#include "tensor.glsl"
#include "real.glsl"
#include "long.glsl"

#define Number uvec2

const bool kReal = kDomain == 1;
const bool kWhole = kDomain == 2;

Number number_of(float value) { return Number(floatBitsToUint(value), 0); }
float real_of(Number number) { return uintBitsToFloat(number.x); }

// For an integer or a bool.
Long decode_long(int slot, uvec2 bits) {
  if (is_wide(slot)) return bits;
  return long_of(dtype_of(slot) == kInt8 ? int(bits.x << 24) >> 24 : int(bits.x));
}

float decode_real(int slot, uvec2 bits) {
  if (is_wide(slot)) return real_of_long(bits);
  uint dtype = dtype_of(slot);
  float from_half = real_of_half(bits.x);
  float from_integer = float(int(decode_long(slot, bits).x));
  return dtype == kFloat32 ? uintBitsToFloat(bits.x) : dtype == kFloat16 ? from_half : from_integer;
}

Number decode(int slot, uvec2 bits) {
  return kReal ? number_of(decode_real(slot, bits)) : kWhole ? decode_long(slot, bits) : bits;
}

// An output of integers takes a Long in any domain: an index, or a quantized value.
uvec2 encode(Number number) {
  if (is_wide(kOutput) || (!kReal && !kWhole)) return number;
  uint dtype = dtype_of(kOutput);
  if (kReal && dtype == kFloat16) number.x = half_of_real(real_of(number));
  return dtype == kBool ? long_of(kReal ? !is_zero(real_of(number)) : !is_zero(number)) : number;
}

Number load(int slot, uint index) { return decode(slot, load_bits(slot, index)); }
float load_real(int slot, uint index) { return decode_real(slot, load_bits(slot, index)); }

// An index tensor's element, counted from the back if negative. It is kept inside the dim, since
// reading out of bounds may lose the device.
uint load_index(int slot, uint index, int size) {
  int position = int(decode_long(slot, load_bits(slot, index)).x);
  return uint(max(min(position < 0 ? position + size : position, size - 1), 0));
}

Number sum_of(Number x, Number y) {
  return kReal ? number_of(real_of(x) + real_of(y)) : plus(x, y);
}

Number product_of(Number x, Number y) {
  return kReal ? number_of(real_of(x) * real_of(y)) : times(x, y);
}

// Whether `x` takes the place of `best` in a search for the maximum. NaN always does.
bool beats(Number x, Number best) {
  return kReal ? is_nan(real_of(x)) || less(real_of(best), real_of(x)) : less(best, x);
}
