# Leite & Ratcliff (2011), Experiment 2, Model IV: 23 free parameters.
# Inferred from the paper's prose and parameter count.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: As II, but cutoff with frequency moves the starting point only
s: 0.1
v: {by: level}
z:
  - {where: {manipulation: [frequency, payoff, cutoff-frequency]}, by: [manipulation, bias]}
  - {where: {manipulation: cutoff}}
sz: {by: manipulation}
dc:
  - {where: {manipulation: cutoff}, by: bias}
  - {fixed: 0}
