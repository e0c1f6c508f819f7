"""The only code that knows LMDB, keys and encodings."""
