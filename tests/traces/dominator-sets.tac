# PIPELINE: dominator-sets,dominator-sets(solver=worklist,order=postorder)
A -> B, C
B -> C
C -> B, D
