# Leite & Ratcliff (2011), Experiment 1: 16 free parameters with their design.
# Parameters that are not named are free, with one value each.
description: Bias moves the starting point only
s: 0.1
z: {by: bias}
v: {by: level}
dc: 0
