"""Many recordings into one output folder: batches, the record and corrections."""
