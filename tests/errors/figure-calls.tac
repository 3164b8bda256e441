param 1
y = call f, 2
L: x = φ(1, 2, 3)
z = 1 + φ(x)
if ? goto L
