"""Diffs two CSV datasets on Spark: Spark brings the rows of each key together, and rowdiff does each partition.

    spark-submit diff_job.py BEFORE AFTER OUT --key id [--partitions 200] [--ignore updated_at]

BEFORE and AFTER are files or folders that Spark can read. OUT becomes a folder of NDJSON change files, and the
added-up stats are printed as JSON. Every executor needs `rowdiff`.
"""

import argparse
import csv
import json
import os
import shlex
import subprocess
import tempfile
from collections import Counter

from pyspark import StorageLevel
from pyspark.sql import SparkSession, functions

SIDES = ("before", "after")
COUNTS = ("added", "removed", "changed", "identical")


def read_side(spark, path, side, key):
    """Returns the column names, and the rows as (side, key, cells). Every cell stays text."""
    table = spark.read.csv(path, header=True, multiLine=True, escape='"', mode="FAILFAST", enforceSchema=False)
    cells = {name: functions.col("`" + name.replace("`", "``") + "`") for name in table.columns}
    by_lower = {name.lower(): cell for name, cell in cells.items()}
    missing = [name for name in key if name.lower() not in by_lower]
    if missing:
        raise SystemExit(f"{path} has no column {missing[0]!r}. Use one of: {', '.join(table.columns)}.")
    # An empty cell is null to rowdiff, however it is quoted, so both must hash alike.
    key_cells = [functions.coalesce(cells.get(name, by_lower[name.lower()]), functions.lit("")) for name in key]
    return table.columns, table.select(
        functions.lit(side).alias("side"),
        functions.array(*key_cells).alias("key"),
        functions.array(*cells.values()).alias("cells"),
    )


def diff_partition(rows, headers, command):
    """Yields ("change", line) for each change, and then ("stats", counts)."""
    with tempfile.TemporaryDirectory() as folder:
        before, after, changes, stats = (
            os.path.join(folder, name) for name in ("before.csv", "after.csv", "changes.ndjson", "stats.json")
        )
        with open(before, "w", newline="", encoding="utf-8") as left, open(after, "w", newline="", encoding="utf-8") as right:
            writers = [csv.writer(file, quoting=csv.QUOTE_ALL) for file in (left, right)]
            for writer, header in zip(writers, headers):
                writer.writerow(header)
            for row in rows:
                writers[SIDES.index(row.side)].writerow(row.cells)
        run = subprocess.run([*command, before, after, "-o", changes, "--stats", stats], capture_output=True, text=True)
        if run.returncode not in (0, 1):
            raise RuntimeError(run.stderr)
        with open(changes, encoding="utf-8", newline="\n") as lines:
            yield from (("change", line.rstrip("\n")) for line in lines)
        with open(stats, encoding="utf-8") as file:
            yield "stats", json.load(file)


def add_up(parts):
    total = {name: sum(part[name] for part in parts) for name in COUNTS}
    total["columns"] = dict(sum((Counter(part["columns"]) for part in parts), Counter()))
    # Every partition has the same two headers.
    return {**total, "onlyBefore": parts[0]["onlyBefore"], "onlyAfter": parts[0]["onlyAfter"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in (*SIDES, "out"):
        parser.add_argument(name)
    parser.add_argument("--key", required=True, help="columns, separated by commas; they match as exact text")
    parser.add_argument("--partitions", type=int, default=200)
    parser.add_argument("--rowdiff", default="rowdiff", help="how executors run the command")
    # Only flags that cannot make two keys match: those might lie in different partitions.
    passed_on = ("compare", "ignore", "tolerance", "memory")
    for name in passed_on:
        parser.add_argument(f"--{name}", help="as for rowdiff diff")
    args = vars(parser.parse_args())
    flags = [f"--{name}={args[name]}" for name in ("key", *passed_on) if args[name]]
    # Spark already runs a task on each core.
    command = [*shlex.split(args["rowdiff"]), "diff", *flags, "--threads=1"]

    spark = SparkSession.builder.appName("rowdiff").getOrCreate()
    headers, (before, after) = zip(*(read_side(spark, args[side], side, args["key"].split(",")) for side in SIDES))
    results = (
        before.union(after)
        .repartition(args["partitions"], "key")
        .rdd.mapPartitions(lambda rows: diff_partition(rows, headers, command))
        .persist(StorageLevel.DISK_ONLY)
    )
    results.filter(lambda item: item[0] == "change").values().saveAsTextFile(args["out"])
    print(json.dumps(add_up(results.filter(lambda item: item[0] == "stats").values().collect())))
    spark.stop()


if __name__ == "__main__":
    main()
