# PIPELINE: liveness,reaching-definitions,constants
# ARGS: 2
B1: k = 1
    i = 0
B2: i = i + k
    i = i * 1
    if i < n goto B2
B3: print i
