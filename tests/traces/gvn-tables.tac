# PIPELINE: gvn(tables=on)
# ARGS: 6 2
# Each arm sees the entry's expressions, but not the other arm's.
B1:  s = a + b
     if a < b goto B3
B2:  p = a + b
     q = a - b
     print p, q
     goto B4
B3:  u = a - b
     v = b + a
     print u, v
B4:  w = a - b
     print s, w
