"""Rewrite a log that is too large for one machine, with Dask.

pip install "dask[distributed]"
python examples/dask_log.py "log/*.jsonl" rewritten/ [--scheduler tcp://HOST:8786]

Each line holds an "utterance" and its "history", and comes out with a "text" or an "error" added.
"""

import argparse
import json

import dask
import dask.bag
from dask.distributed import Client

import gecor_infer


def rewrite_line(line: str, resolver: gecor_infer.Resolver) -> str:
    try:
        request = json.loads(line.encode("utf-8", "surrogateescape").decode("utf-8-sig"))
        result = resolver.resolve(request["utterance"], request.get("history"))
    except (ValueError, TypeError, KeyError, RecursionError, gecor_infer.InputError) as error:
        return json.dumps({"error": repr(error), "request": line})
    return json.dumps(request | {"text": result.text, "skipped": result.skipped})


def rewrite_log(
    log: str, folder: str, resolver: gecor_infer.Resolver, blocksize: str = "16MiB"
) -> list[str]:
    """Returns the files written, whose lines keep the log's order."""
    # Bytes that are not UTF-8 are carried along, so that they spoil only their own line.
    lines = dask.bag.read_text(log, blocksize=blocksize, errors="surrogateescape").filter(str.strip)
    # As a task of its own, the resolver is pickled once, and a worker's threads share it.
    shared = dask.delayed(resolver)
    return lines.map(rewrite_line, shared).to_textfiles(f"{folder}/*.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rewrite a JSON Lines log with Dask.")
    parser.add_argument("log", help="a file, or a pattern in quotes")
    parser.add_argument("folder", help="where the rewritten parts go")
    parser.add_argument("--scheduler", help="a cluster's address; the default starts a local one")
    arguments = parser.parse_args()
    with Client(arguments.scheduler):
        print(*rewrite_log(arguments.log, arguments.folder, gecor_infer.load()), sep="\n")


if __name__ == "__main__":
    main()
