"""Claims with O, o, Ω, ω and Θ in them."""
