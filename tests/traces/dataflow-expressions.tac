# PIPELINE: available-expressions,very-busy-expressions(order=text),available-expressions(solver=round-robin),very-busy-expressions(solver=round-robin)
# ARGS: 1 2
B1: x = (a + b) * u[a]
    y = v[b]
B2: u[b] = a + b
    b = b - 1
    if b > 0 goto B2
B3: print v[a]
