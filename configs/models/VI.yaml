# Leite & Ratcliff (2011), Experiment 2, Model VI: 23 free parameters.
# Inferred from the paper's prose and parameter count.
# For each condition the first rule that matches decides. a, ter, st and eta are free.
description: As II, but frequency and payoff move the drift criterion instead
s: 0.1
v: {by: level}
z:
  - {where: {manipulation: [frequency, payoff, cutoff]}, by: manipulation}
  - {where: {manipulation: cutoff-frequency}, by: bias}
sz: {by: manipulation}
dc:
  - {where: {manipulation: [cutoff, cutoff-frequency]}, by: bias}
  # One value for each manipulation, which pushes toward whichever answer is favoured.
  - {where: {manipulation: [frequency, payoff]}, by: manipulation, negated: {bias: low}}
