L1: x = 1
L1: goto L2
goto (40)
A: x < 3
B: return
B -> A
