"""Results kept between runs. A cached run loads this first, so it imports little."""
