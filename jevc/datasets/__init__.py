"""Labelled rows in CSV, TSV and JSON Lines, as spreadsheets and scripts save them."""
