"""Discovery, the pipeline from sources to artifacts, freshness and writes."""
