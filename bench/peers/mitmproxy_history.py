"""Prints, as JSON, how long mitmproxy takes to load a HAR into memory and to run each filter over it."""

import json
import resource
import sys
from time import perf_counter

from mitmproxy import flowfilter
from mitmproxy.io import read_flows_from_paths


def main(path: str, expressions: list[str]) -> None:
    began = perf_counter()
    flows = read_flows_from_paths([path])
    load_ms = (perf_counter() - began) * 1000

    filters = []
    for expression in expressions:
        test = flowfilter.parse(expression)
        began = perf_counter()
        matches = len(list(filter(test, flows)))
        filters.append({"matches": matches, "ms": (perf_counter() - began) * 1000})

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    json.dump({"loadMs": load_ms, "filters": filters, "peakMiB": peak}, sys.stdout)


main(sys.argv[1], sys.argv[2:])
