# ARGS: 30
# Counts the primes below n.
 (1)  count = 0
 (2)  i = 2
 (3)  if i >= n goto (13)
 (4)  if crossed[i] goto (11)
 (5)  count = count + 1
 (6)  j = i * i
 (7)  if j >= n goto (11)
 (8)  crossed[j] = 1
 (9)  j = j + i
(10)  goto (7)
(11)  i = i + 1
(12)  goto (3)
(13)  print count
