# PIPELINE: post-dominators
B0: if true goto B2
B1: goto B1
B2: if ? goto B4
B3: skip
B4: if ? goto B6
B5: skip
B6: if ? goto B2
