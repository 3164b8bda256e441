# PIPELINE: dominators
A -> B -> C -> D
D -> C, E
E -> B, F
