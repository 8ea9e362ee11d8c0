"""One file in and one text out: `compile --emit`, `--residual`, `--lift`, and `emit-policy`."""
