# Leite & Ratcliff (2011), Experiment 1: 16 free parameters with their design.
# Parameters that are not named are free, with one value each.
description: Bias moves the drift criterion only
s: 0.1
z: free
v: {by: level}
dc: {by: bias}
