# PIPELINE: ssa(tables=on)
# ARGS: 3
B1: t = 0
B2: t = n * 2
    n = n - 1
    if n > 0 goto B2
B3: print t
