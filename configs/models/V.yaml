# Leite & Ratcliff (2011), Experiment 2, Model V: 22 free parameters.
# Inferred from the paper's prose and parameter count.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: As II, but cutoff with frequency moves the drift criterion only
s: 0.1
v: {by: level}
z:
  - {where: {manipulation: [frequency, payoff]}, by: [manipulation, bias]}
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: manipulation}
sz: {by: manipulation}
dc:
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: bias}
  - {fixed: 0}
