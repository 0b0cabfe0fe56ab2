"""How every kernel is compiled."""

from numba import njit

# Sums may be reordered and fused, but infinities and NaN keep their meaning.
compiled = njit(cache=True, error_model="numpy", fastmath={"contract", "reassoc", "arcp", "nsz"})
