"""Sequential effects, post-error slowing and the adapted diffusion model of Goldfarb et al. (2012)."""
