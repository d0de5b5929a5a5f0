"""Prints the most bytes that each function holds at once, for each size."""
import sys
import tracemalloc

FRAME_BYTES = 64


def peak(function, n):
    a, depth, deepest = list(range(n)), 0, 0

    def follow(frame, event, value):
        nonlocal depth, deepest
        depth += {"call": 1, "return": -1}.get(event, 0)
        deepest = max(deepest, depth)

    tracemalloc.start()
    sys.setprofile(follow)
    function(a)
    sys.setprofile(None)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most + FRAME_BYTES * deepest


def report(functions, sizes):
    sys.setrecursionlimit(10_000)
    for function in functions:
        peak(function, 2)  # The first call also allocates for the interpreter itself.
        print(*(peak(function, n) for n in sizes))
