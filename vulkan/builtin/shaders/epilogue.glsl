// The end of a matrix product: alpha * product + beta * bias.

const int kBias = 3;

Number scale_and_add_bias(Number product, Number alpha, Number beta, uint bias_position) {
  Number scaled = product_of(alpha, product);
  return is_present(kBias) ? sum_of(scaled, product_of(beta, load(kBias, bias_position))) : scaled;
}
