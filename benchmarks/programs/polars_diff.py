"""Diffs two CSV files by a full join, all columns as text. Arguments: BEFORE AFTER OUTPUT KEY..."""

import sys

import polars as pl

before_path, after_path, output, *key = sys.argv[1:]
before = pl.scan_csv(before_path, infer_schema=False)
after = pl.scan_csv(after_path, infer_schema=False)
columns = after.collect_schema().names()


def old(name):
    return pl.col(f"{name}_old")


added = old(key[0]).is_null()
removed = pl.col(key[0]).is_null()
differs = pl.any_horizontal(pl.col(name).ne_missing(old(name)) for name in columns if name not in key)
change = pl.when(added).then(pl.lit("added")).when(removed).then(pl.lit("removed")).otherwise(pl.lit("changed"))
cells = [pl.when(removed).then(old(name)).otherwise(pl.col(name)).alias(name) for name in columns]

joined = after.join(before, on=key, how="full", suffix="_old")
joined.filter(added | removed | differs).select(change.alias("_change"), *cells).sink_csv(output, maintain_order=False)
