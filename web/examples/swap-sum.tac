# Whichever way it goes, c is 5. Does the analysis see that?
B1:  k ← 4
     if ? goto B3
B2:  a ← 2
     b ← 3
     goto B4
B3:  a ← 3
     b ← 2
B4:  c ← a + b
     d ← k * k
     print c, d
