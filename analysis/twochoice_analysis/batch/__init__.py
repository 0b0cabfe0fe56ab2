"""`analyse`: logs -> cohorts -> quality -> fits -> files, cached and in parallel."""
