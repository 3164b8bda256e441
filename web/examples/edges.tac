# A graph needs no code.
# Select a block, and ask why
# another does not dominate it.
B0 -> B1
B1 -> B2, B4
B2 -> B3, B5
B3 -> B2
B4 -> B5, B6
B5 -> B6
B6 -> B1, B7
