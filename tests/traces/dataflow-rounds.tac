# PIPELINE: liveness(solver=round-robin,order=text),reaching-definitions(solver=round-robin,order=text),constants(solver=round-robin,order=text)
B1: k = 1
B2: if ? goto B2
B3: print k
