# PIPELINE: leaders
1) i = 0
2) param i
3) i = i + 1
4) if i < 3 goto (3)
5) goto (7)
6) call f, 1
7) if ? goto 10
B9:
8) print i
Also:
9) print 0
