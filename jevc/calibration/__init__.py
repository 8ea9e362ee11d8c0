"""Cases, recorded answers and the statistics over them."""
