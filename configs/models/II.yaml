# Leite & Ratcliff (2011), Experiment 2, Model II: 23 free parameters.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: Frequency and payoff move the starting point; the cutoff moves the drift criterion
s: 0.1
v: {by: level}
z:
  - {where: {manipulation: [frequency, payoff, cutoff-frequency]}, by: [manipulation, bias]}
  - {where: {manipulation: cutoff}}
sz: {by: manipulation}
dc:
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: bias}
  - {fixed: 0}
