"""Networks, training and sampling. This package knows no mechanics; only `training` needs JAX."""
